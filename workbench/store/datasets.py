"""Arrays and JSON in HDF5, read without trusting the file."""

import json
from typing import Any, TypeVar

import h5py
import msgspec
import numpy as np
from xxhash import xxh3_128_hexdigest

from workbench.core.arrays import Array

Value = TypeVar("Value")
_NUMBERS = "biufc"


class Damaged(Exception):
    """The file is not as this program writes it."""


def refuse_links(file: h5py.File) -> None:
    """Any link but a hard one could lead out of the file."""
    if name := file.id.links.visit(lambda name, link: name if link.type != h5py.h5l.TYPE_HARD else None, info=True):
        raise Damaged(f"{name.decode(errors='replace')} is a link to somewhere else")


def dataset(group: h5py.Group, name: str) -> h5py.Dataset:
    """Only plain numbers that lie in this file. A filter could make HDF5 load a plug-in."""
    found = group[name]
    if not isinstance(found, h5py.Dataset) or found.dtype.kind not in _NUMBERS or found.shape is None:
        raise Damaged(f"{found.name} is not an array of numbers")
    storage = found.id.get_create_plist()
    if storage.get_layout() == h5py.h5d.VIRTUAL or storage.get_external_count() or storage.get_nfilters():
        raise Damaged(f"{found.name} is virtual, compressed or stored in another file")
    if found.nbytes > h5py.h5i.get_file_id(found.id).get_filesize():
        raise Damaged(f"{found.name} claims to be larger than the file")
    return found


def attribute(owner: h5py.HLObject, name: str) -> Any:
    """A single number or fixed-length string, or None."""
    if name not in owner.attrs:
        return None
    found = owner.attrs.get_id(name)
    return owner.attrs[name].item() if found.shape == () and found.dtype.kind in "iS" else None


def write_array(group: h5py.Group, name: str, array: Array) -> None:
    if array.dtype.kind not in _NUMBERS:
        raise TypeError(f"{name} holds {array.dtype}; only numbers are stored as arrays")
    group.create_dataset(name, data=array).attrs["digest"] = np.bytes_(_digest(array))


def read_array(group: h5py.Group, name: str) -> Array:
    found = dataset(group, name)
    array = np.asarray(found[()])
    if attribute(found, "digest") != _digest(array):
        raise Damaged(f"{found.name} does not match its checksum")
    return array


def _digest(array: Array) -> bytes:
    return xxh3_128_hexdigest(array.ravel().view(np.uint8).data).encode()


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} cannot be stored as JSON")


def to_json(value: object) -> bytes:
    """NaN and infinity become null."""
    try:
        return msgspec.json.encode(value, enc_hook=_plain)
    except UnicodeEncodeError:  # a file name in a foreign encoding
        text = json.dumps(msgspec.to_builtins(value, enc_hook=_plain), ensure_ascii=False)
        return to_json(json.loads(text.encode(errors="replace")))


def as_stored(value: object, kind: type[Value]) -> Value:
    """`value` as it will be read back. What could not be read back fails here, before it is written."""
    return msgspec.json.decode(to_json(value), type=kind)


def write_json(group: h5py.Group, name: str, text: bytes) -> None:
    if name in group:
        del group[name]
    write_array(group, name, np.frombuffer(text, np.uint8))


def read_json(group: h5py.Group, name: str, kind: type[Value]) -> Value:
    return msgspec.json.decode(read_array(group, name).data, type=kind)
