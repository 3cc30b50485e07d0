"""Listening to a microphone."""

import threading

import numpy as np
from msgspec import Struct

from workbench.audio.device_process import DeviceProcess
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError

HISTORY_S = 60
ZEROS_MESSAGE = (
    "The microphone delivers only zeros. It is muted, or this program may not use it: see the system's privacy "
    "settings."
)


class Device(Struct, frozen=True):
    name: str
    channels: int
    rate: int


class Input(Struct, frozen=True):
    """What to record from. A device is known by its name, since its number changes."""

    name: str = ""  # "" for the system's default
    channel: int = 1
    rate: int = 0  # 0 for the device's own


def list_inputs() -> list[Device]:
    """The microphones that are connected now, the system's default first. Takes a moment."""
    answers = dict(DeviceProcess("list_inputs").messages())
    return [Device(device["name"], device["channels"], device["rate"]) for device in answers["devices"]]


class Microphone:
    """An open input that remembers its last HISTORY_S seconds. No call waits for the device.

    Places in the sound are counted in samples since it opened. `rate` and `name` are known once `position` is above 0.
    """

    def __init__(self, source: Input) -> None:
        self.name, self.rate = "", 0
        self.position = 0  # samples received
        self.sounded = 0  # the place up to which there was anything but zeros
        self.gaps: list[int] = []  # places where the driver reported lost sound
        self.error = ""
        self.ended = threading.Event()
        self._history = np.zeros(1, np.float32)
        self._lock = threading.Lock()
        self._channel = source.channel
        self._device = DeviceProcess("capture", name=source.name, channel=source.channel, rate=source.rate)
        threading.Thread(target=self._listen, name="workbench-microphone", daemon=True).start()

    def read(self, start: int, stop: int | None = None) -> Floats:
        """As much of `[start:stop]` as has arrived and is still remembered."""
        with self._lock:
            size = len(self._history)
            start = max(0, start, self.position - size)
            length = max(0, (self.position if stop is None else min(stop, self.position)) - start)
            first = self._history[start % size : start % size + length]
            return np.concatenate([first, self._history[: length - len(first)]])

    def close(self) -> None:
        self._device.kill()

    def _listen(self) -> None:
        try:
            for kind, value in self._device.messages():
                if kind == "opened":
                    self.name, self.rate, channels = value["name"], value["rate"], value["channels"]
                    self._history = np.zeros(HISTORY_S * self.rate, np.float32)
                else:
                    data, overflowed = value
                    self._append(np.frombuffer(data, np.float32)[self._channel - 1 :: channels], overflowed)
        except WorkbenchError as error:
            self.error = str(error)
        finally:
            self.ended.set()

    def _append(self, block: Floats, overflowed: bool) -> None:
        with self._lock:
            if overflowed:
                self.gaps.append(self.position)
            if block.any():
                self.sounded = self.position + len(block)
            self._history.put(np.arange(len(block)) + self.position % len(self._history), block, mode="wrap")
            self.position += len(block)
