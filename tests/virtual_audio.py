"""A private PulseAudio server with a microphone and a loudspeaker, which real PortAudio reaches through ALSA."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from tests.conftest import unavailable

RATE = 48_000
_RAW = ["--raw", f"--rate={RATE}", "--channels=1", "--format=s16le"]
_ALSA = """
pcm.microphone { type pulse; device "mic.monitor" }
pcm.loudspeaker { type pulse; device "spk" }
pcm.default { type asym; capture.pcm "microphone"; playback.pcm "loudspeaker" }
"""


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def as_16_bit(samples):
    """The nearest sound that the virtual devices carry unchanged."""
    return (np.clip(np.round(np.asarray(samples) * 32768), -32768, 32767) / 32768).astype(np.float32)


def trimmed(samples):
    """Without the digital silence at either end, which is what the devices carry when nobody speaks."""
    return np.trim_zeros(np.asarray(samples))


class Heard:
    samples = None


class SoundServer:
    def __init__(self, folder):
        self.folder = folder
        (folder / "client.conf").write_text("autospawn=no\n")
        (folder / "asound.conf").write_text(_ALSA)
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_CLIENTCONFIG": f"{folder}/client.conf",
            "PULSE_COOKIE": f"{folder}/cookie",
            "ALSA_CONFIG_PATH": f"{folder}/asound.conf",
            "JACK_NO_START_SERVER": "1",
        }
        self._processes = []

    def _run(self, *command, **options):
        options = {"env": os.environ | self.environment, "stderr": subprocess.DEVNULL} | options
        self._processes.append(subprocess.Popen(command, **options))
        return self._processes[-1]

    def control(self, *arguments):
        """What `pactl` prints, or None if it fails."""
        done = subprocess.run(["pactl", *arguments], env=os.environ | self.environment, capture_output=True, text=True)
        return None if done.returncode else done.stdout

    def start(self):
        (self.folder / "socket").unlink(missing_ok=True)
        sink = f"rate={RATE} channels=1 format=s16le norewinds=1"  # with rewinds, a null sink drops samples
        modules = [
            f"module-null-sink sink_name=mic {sink}",
            f"module-null-sink sink_name=spk {sink}",
            f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
        ]
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm --realtime=no"
        private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], str(self.folder))
        no_bus = {f"DBUS_{bus}_BUS_ADDRESS": f"unix:path={self.folder}/none" for bus in ("SESSION", "SYSTEM")}
        self._server = self._run(
            "pulseaudio",
            *options.split(),
            "--high-priority=no",
            *(f"--load={module}" for module in modules),
            env=os.environ | self.environment | private | no_bus,
        )
        wait_for(lambda: self.control("info"))

    def speak(self, samples, device="mic"):
        """Start playing samples at RATE into the microphone. Returns the process, to `poll` or `wait` for."""
        with tempfile.TemporaryFile() as file:
            # The server may drop the first moments of a stream.
            file.write(bytes(RATE // 5) + (as_16_bit(samples) * 32768).astype("<i2").tobytes())
            file.seek(0)
            return self._run("pacat", "--playback", f"--device={device}", *_RAW, stdin=file)

    @contextmanager
    def listening(self):
        """After the block, `samples` of what it yields is all that the loudspeaker played, `trimmed`."""
        heard, path = Heard(), self.folder / "heard.raw"
        with path.open("wb") as file:
            listener = self._run("pacat", "--record", "--device=spk.monitor", "--latency-msec=50", *_RAW, stdout=file)
        wait_for(lambda: path.stat().st_size)
        yield heard
        size = path.stat().st_size
        wait_for(lambda: path.stat().st_size > size + RATE)  # half a second more
        listener.kill()
        listener.wait()
        heard.samples = trimmed(np.fromfile(path, "<i2") / np.float32(32768))

    @property
    def microphone_is_open(self):
        return bool(self.control("list", "short", "source-outputs"))

    def unplug_microphone(self):
        """The server moves a listener to the loudspeaker's monitor, and a speaker to where nobody hears them."""
        self.control("load-module", "module-null-sink", "sink_name=nowhere")
        self.control("set-default-sink", "nowhere")
        self.control("set-default-source", "spk.monitor")
        for module in self.control("list", "short", "modules").splitlines():
            if "sink_name=mic" in module:
                self.control("unload-module", module.split()[0])

    def kill(self):
        self._server.kill()
        self._server.wait()

    def freeze(self):
        self._server.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._server.send_signal(signal.SIGCONT)

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()


@pytest.fixture
def sound_server(monkeypatch):
    """A server for this test alone. Devices opened by this process or its children are its devices."""
    if not all(map(shutil.which, ["pulseaudio", "pactl", "pacat"])):
        unavailable("needs pulseaudio, pulseaudio-utils, libasound2-plugins and libportaudio2")
    with tempfile.TemporaryDirectory(prefix="sound") as folder:  # a socket's path must be short
        server = SoundServer(Path(folder))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        try:
            server.start()
            yield server
        finally:
            server.close()


@pytest.fixture
def no_portaudio(tmp_path, monkeypatch):
    """Child processes find no PortAudio library, so the real `import sounddevice` fails in them."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("import ctypes.util\nctypes.util.find_library = lambda _: None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
