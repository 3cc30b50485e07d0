"""Manifests: tables with a row for each sound file."""
# ruff: noqa: PTH  (pathlib is ten times slower, which shows on a million files)

import csv
import os
from collections.abc import Iterator

from workbench.corpus.entries import Entry, Remark
from workbench.corpus.labels import standard_name, standard_value


def read_manifest(path: str) -> Iterator[Entry | Remark]:
    folder = os.path.dirname(path)
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        names = [standard_name(name) for name in next(rows)]
        for row in rows:
            labels = {name: standard_value(name, cell) for name, cell in zip(names, row, strict=False)}
            yield Entry(os.path.join(folder, labels.pop("path")), labels)
