"""A take on its way into a project. It goes to a file beside the project while it is being spoken."""

import os
import threading
import time
from pathlib import Path
from typing import BinaryIO

import msgspec

from workbench.audio.capture import Microphone
from workbench.corpus.tokens import Token
from workbench.store.durable import create_like, sync_folder
from workbench.store.take_files import FINISHED, UNFINISHED, WITH_GAP

_WRITE_S, _SYNC_S = 0.03, 1.0


class Spool:
    """Copies the microphone's sound from `start` on, on a thread of its own."""

    def __init__(self, project: Path, token: Token, microphone: Microphone, start: int) -> None:
        self.token, self.start = token, start
        self.error = ""  # why it ended by itself
        self._project, self._microphone = project, microphone
        self._path = project.with_name(f"{project.name}-take-{time.time_ns()}{UNFINISHED}")
        self._written = start
        self._ending: tuple[int, bool] | None = None
        self._thread = threading.Thread(target=self._run, name="workbench-spool", daemon=True)
        self._thread.start()

    def end(self, stop: int, *, finished: bool) -> None:
        """`stop` is the microphone's present position, or later."""
        self._ending = stop, finished

    def wait(self) -> Path | None:
        """The file, once all that was captured is in it; None if it could not be made."""
        self._thread.join()
        return self._path if self._path.exists() else None

    def _run(self) -> None:
        try:
            with create_like(self._path, self._project) as file:
                file.write(msgspec.json.encode(self.token) + b"\n")
                sync_folder(self._path.parent)
                self._copy(file)
            if self._ending and self._ending[1]:
                gap = any(self.start < place < self._written for place in self._microphone.gaps)
                self._path = self._path.replace(self._path.with_suffix(WITH_GAP if gap else FINISHED))
        except OSError as error:
            self.error = f"The take cannot be written beside {self._project.name}: {error.strerror or error}."

    def _copy(self, file: BinaryIO) -> None:
        microphone, synced = self._microphone, time.monotonic()
        while True:
            ended, position = microphone.ended.wait(_WRITE_S), microphone.position
            ending = self._ending
            stop = min(position, ending[0]) if ending else position
            samples = microphone.read(self._written, stop)
            if len(samples) < stop - self._written:
                raise OSError("the disk is too slow")
            file.write(samples.astype("<f4").tobytes())
            file.flush()
            self._written += len(samples)
            done = ending and (ended or position >= ending[0])
            if done and (surplus := self._written - max(stop, self.start)):  # written just as the take was ended
                file.truncate(file.tell() - 4 * surplus)
            if done or time.monotonic() > synced + _SYNC_S:
                os.fsync(file.fileno())
                synced = time.monotonic()
            if done:
                return
            if ended:
                time.sleep(_WRITE_S)  # until the owner says whether the take was finished
