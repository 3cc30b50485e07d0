"""A sound device, held by a child process.

When a device or sound server fails, PortAudio may hang in any call, even at exit, and it lists devices only when it
starts. A process can always be killed, sees today's devices, and does not wait for this one's GIL.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError

_FAULTS = {
    "no PortAudio": "Recording and playback need the PortAudio library, which is not installed. On Debian or Ubuntu: "
    "sudo apt-get install libportaudio2",
    "no input": "No microphone was found. Plug one in, and check that the sound server is running.",
    "no output": "No loudspeaker or headphones were found. Plug some in, and check that the sound server is running.",
    "missing": "The microphone “{}” is not there: it is unplugged, or in use by another program. Connect it, or "
    "choose another in the Record pane.",
    "channel": "This microphone has no channel {}. Choose another channel in the Record pane.",
    "rate": "The sound device refuses the sample rate of {}. Choose another rate in the Record pane.",
    "refused": "The sound device cannot be opened. Another program may be using it, or the sound server may have "
    "stopped. ({})",
    "lost": "The sound device has gone: it was unplugged, or the sound server stopped. ({})",
    "stalled": "The sound device has stalled: it was unplugged, or the sound server is frozen.",
}


class DeviceProcess:
    """One thread talks to it; any may `kill` it."""

    def __init__(self, request: str, **arguments: object) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("driver.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._killed = False
        self.send((request, arguments))

    def send(self, message: object) -> bool:
        """Waits while the device is behind. False once the process has ended; `messages` tells why."""
        assert self._process.stdin
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
        except (OSError, ValueError):
            return False
        return True

    def messages(self) -> Iterator[tuple[str, Any]]:
        """Until the request is done or the process is killed. A fault is raised as a `WorkbenchError`."""
        assert self._process.stdin and self._process.stdout
        try:
            while (message := pickle.load(self._process.stdout))[0] not in ("done", "fault"):
                yield message
            if message[0] == "fault":
                fault, detail = message[1]
                raise WorkbenchError(_FAULTS[fault].format(detail))
        except (EOFError, pickle.UnpicklingError):
            if not self._killed:
                raise WorkbenchError(_FAULTS["lost"].format("its driver ended")) from None
        finally:
            self.kill()
            self._process.stdout.close()
            with suppress(OSError):
                self._process.stdin.close()
            self._process.wait()

    def kill(self) -> None:
        """Releases the device at once, without waiting."""
        self._killed = True
        self._process.kill()
