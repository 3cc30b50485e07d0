"""The only code that touches PortAudio. It runs as a program of its own, for one request; see `device_process`.

It reads a pickled request from standard input and writes pickled (kind, value) messages to standard output.
It imports neither NumPy nor the workbench, so that it starts quickly.
"""

import os
import pickle
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

OPENING_S = 10.0  # a Bluetooth headset takes some seconds to wake
STALL_S = 3.0
BLOCK_S = 0.02
# How long this program may be kept from running without losing sound. Only ALSA is known to allow so much.
BUFFER_S = {"input": 1.0, "output": 0.4}
SERVER_RATE = 48_000

_outbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()


class Fault(Exception):
    """Its arguments are the fault's name and a detail; `device_process` has the words."""


def _send(kind: str, value: object = None) -> None:
    _outbox.put((kind, value))


def _receive() -> Any:
    try:
        return pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)  # the workbench has gone, and the microphone must not stay open


def _devices(portaudio: Any, side: str) -> list[dict[str, Any]]:
    """Those for "input" or "output", the system's default first."""
    systems = [system["name"] for system in portaudio.query_hostapis()]
    found = []
    for device in portaudio.query_devices():
        system, name = systems[device["hostapi"]], device["name"]
        # Behind ALSA's plug-ins is a sound server that takes any rate, so the 44.1 kHz they report is not its own.
        served = system == "ALSA" and "(hw:" not in name
        if channels := device[f"max_{side}_channels"]:
            rate = SERVER_RATE if served else round(device["default_samplerate"])
            name = name if device["hostapi"] == portaudio.default.hostapi else f"{name} ({system})"
            buffer = BUFFER_S[side] if system == "ALSA" else "high"
            found.append({"index": device["index"], "name": name, "channels": channels, "rate": rate, "buffer": buffer})
    return sorted(found, key=lambda device: device["index"] != portaudio.default.device[side])


def _open(portaudio: Any, stream_type: Any, device: dict[str, Any], channels: int, rate: int) -> Any:
    try:
        stream = stream_type(rate, round(BLOCK_S * rate), device["index"], channels, "float32", device["buffer"])
        stream.start()
    except portaudio.PortAudioError as error:
        if portaudio._lib.paInvalidSampleRate in error.args:
            raise Fault("rate", f"{rate:,} Hz") from error
        raise Fault("refused", error.args[0]) from error
    _send("opened", {"name": device["name"], "rate": rate, "channels": channels})
    return stream


def list_inputs(portaudio: Any) -> None:
    _send("devices", _devices(portaudio, "input"))


def capture(portaudio: Any, name: str, channel: int, rate: int) -> None:
    threading.Thread(target=_receive, daemon=True).start()
    devices = _devices(portaudio, "input")
    if not devices:
        raise Fault("no input", "")
    # ALSA numbers its cards in the order in which they were plugged in.
    alike = [device for device in devices if not name or device["name"].split(" (hw:")[0] == name.split(" (hw:")[0]]
    if not alike:
        raise Fault("missing", name)
    device = next((device for device in alike if device["name"] == name), alike[0])
    if channel > device["channels"]:
        raise Fault("channel", str(channel))
    # Asked for one channel, a sound server would mix the two of a stereo interface.
    channels = max(channel, min(2, device["channels"]))
    stream = _open(portaudio, portaudio.RawInputStream, device, channels, rate or device["rate"])
    while True:
        block, overflowed = stream.read(stream.blocksize)
        _send("sound", (bytes(block), overflowed))


def play(portaudio: Any) -> None:
    devices = _devices(portaudio, "output")
    if not devices:
        raise Fault("no output", "")
    channels, rate = min(2, devices[0]["channels"]), devices[0]["rate"]
    stream = _open(portaudio, portaudio.RawOutputStream, devices[0], channels, rate)
    room, written = stream.write_available, 0
    while (block := _receive()) is not None:
        stream.write(block)
        written += len(block) // (4 * channels)
        waiting = max(0, room - stream.write_available)
        _send("played", ((written - waiting) / rate, time.monotonic()))


def _serve(request: Callable[..., None], arguments: dict[str, Any]) -> None:
    try:
        import sounddevice
    except OSError as error:
        return _send("fault", ("no PortAudio", str(error)))
    except Exception as error:
        return _send("fault", ("refused", str(error)))
    try:
        request(sounddevice, **arguments)
    except Fault as fault:
        return _send("fault", fault.args)
    except sounddevice.PortAudioError as error:
        return _send("fault", ("lost", error.args[0]))
    return _send("done")


def main() -> None:
    """PortAudio can block for ever in any call, so another thread makes the calls while this one keeps time."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # sound libraries print
    name, arguments = _receive()
    requests: dict[str, Callable[..., None]] = {"list_inputs": list_inputs, "capture": capture, "play": play}
    threading.Thread(target=_serve, args=(requests[name], arguments), daemon=True).start()
    kind = ""
    try:
        while kind not in ("done", "fault"):
            try:
                kind, value = _outbox.get(timeout=STALL_S if kind in ("sound", "played") else OPENING_S)
            except queue.Empty:
                kind, value = "fault", ("stalled", "")
            pickle.dump((kind, value), output)
            output.flush()
    finally:
        os._exit(0)  # an orderly exit would wait for the device


if __name__ == "__main__":
    main()
