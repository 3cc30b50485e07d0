"""Playing sound through the system's default loudspeaker."""

import threading
import time
from collections.abc import Callable, Iterator

import numpy as np
import soxr

from workbench.audio.device_process import DeviceProcess
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError

_BLOCK_S = 0.05
# Devices swallow the first and last moments of a stream. The tail also outlasts the driver's buffer.
_LEAD_S, _TAIL_S = 0.05, 0.8


class Player:
    """Plays one sound at a time, at any rate. No call waits for the device.

    A fault ends the sound and is given to `failed`, on another thread; a Qt signal's `emit` will do.
    """

    def __init__(self, failed: Callable[[str], object] | None = None) -> None:
        self.error = ""  # why the latest sound could not be played
        self._failed = failed
        self._sound: _Sound | None = None

    def play(self, samples: Floats, rate: int) -> None:
        self.stop()
        self.error = ""
        self._sound = _Sound(samples, rate, self._fail)

    def stop(self) -> None:
        if self._sound:
            self._sound.stop()
        self._sound = None

    def close(self) -> None:
        self.stop()

    @property
    def position_s(self) -> float | None:
        """How far into the sound the loudspeaker is: 0 while it opens, None when idle."""
        return self._sound.position_s if self._sound else None

    def _fail(self, message: str) -> None:
        self.error = message
        if self._failed:
            self._failed(message)


class _Sound:
    def __init__(self, samples: Floats, rate: int, failed: Callable[[str], None]) -> None:
        self._samples, self._rate, self._failed = samples, rate, failed
        self._began: float | None = None  # the monotonic time at which the first sample is heard
        self._ended = self._stopped = False
        self._device = DeviceProcess("play")
        threading.Thread(target=self._listen, name="workbench-playback", daemon=True).start()

    @property
    def position_s(self) -> float | None:
        position = 0.0 if self._began is None else max(0.0, time.monotonic() - self._began)
        return None if self._ended or position > len(self._samples) / self._rate else position

    def stop(self) -> None:
        self._stopped = True
        self._device.kill()

    def _listen(self) -> None:
        try:
            for kind, value in self._device.messages():
                if kind == "opened":
                    threading.Thread(target=self._feed, args=(value["rate"], value["channels"]), daemon=True).start()
                elif value[0] > 0:
                    seconds, at = value
                    self._began = max(self._began or 0, at - seconds + _LEAD_S)  # so that a cursor never jumps ahead
        except WorkbenchError as error:
            if not self._stopped:
                self._failed(str(error))
        finally:
            self._ended = True

    def _feed(self, rate: int, channels: int) -> None:
        blocks = (np.repeat(np.clip(np.nan_to_num(block), -1, 1), channels).tobytes() for block in self._blocks(rate))
        if all(self._device.send(block) for block in blocks if block):
            self._device.send(None)

    def _blocks(self, rate: int) -> Iterator[Floats]:
        silence = np.zeros(round(_BLOCK_S * rate), np.float32)
        resampler = soxr.ResampleStream(self._rate, rate, 1)
        size = max(1, round(_BLOCK_S * self._rate))
        yield from [silence] * round(_LEAD_S / _BLOCK_S)
        for start in range(0, len(self._samples), size):
            block = np.ascontiguousarray(self._samples[start : start + size], np.float32)
            last = start + size >= len(self._samples)
            yield block if rate == self._rate else resampler.resample_chunk(block, last)
        yield from [silence] * round(_TAIL_S / _BLOCK_S)
