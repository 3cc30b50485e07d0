"""Choosing and trying the microphone."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.audio.capture import ZEROS_MESSAGE, Device, Input, list_inputs
from workbench.corpus.room import ROOM_S, check_room
from workbench.gui.jobs import Jobs
from workbench.gui.record.listener import Listener, remember_input, remembered_input
from workbench.gui.record.meter import Meter
from workbench.gui.widgets import Choice, button, column, row, tooltip

_RATES = (16_000, 44_100, 48_000, 96_000)
_SETTLE_S = 0.4  # for the click of the button to die away


class DeviceBar(QWidget):
    told = Signal(str, bool)
    quiet_wanted = Signal()

    def __init__(self, listener: Listener, jobs: Jobs) -> None:
        super().__init__()
        self._listener, self._jobs = listener, jobs
        self._devices: list[Device] = []
        self.problem = ""  # why the last scan found nothing
        self._room_from: int | None = None  # where the room check's sound begins; −1 until that is known
        self.device = Choice("Microphone", self._chosen)
        self.channel = Choice("Channel", self._chosen)
        self.rate = Choice("Sample rate", self._chosen)
        self.rate.setToolTip(tooltip("Takes are stored at the rate at which they are recorded."))
        self.switch = button("Open microphone", self.toggle, "It stays open for the whole sitting.")
        self.meter = Meter(listener)
        rescan = button("Rescan", self.rescan, "Look again for microphones.")
        room = button("Check room", self.check_room, f"Measure noise and hum during {ROOM_S} seconds of silence.")
        choices = row("Microphone", self.device, "Channel", self.channel, "Rate", self.rate, rescan, None)
        layout = column(choices, row(self.switch, room, self.meter))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        listener.changed.connect(self._show_state)
        listener.ticked.connect(self._listen_to_room)
        self._fill()

    def rescan(self) -> None:
        def found(devices: list[Device]) -> None:
            self._devices = devices
            self._fill()
            if not devices:
                failed("No microphone was found. Plug one in, then press Rescan.")
            elif self.problem:
                self.problem = ""
                self.told.emit("", False)

        def failed(message: str) -> None:
            self.problem = message
            self.told.emit(message, True)

        self._jobs.start("", lambda _: list_inputs(), found, failed=failed, key=self)

    def toggle(self) -> None:
        (self._listener.close if self._listener.microphone else self._listener.open)()

    def check_room(self) -> None:
        self.quiet_wanted.emit()
        self._listener.open()
        self._room_from = -1
        self.told.emit(f"Please keep quiet for {ROOM_S} seconds…", False)

    def _fill(self) -> None:
        source = remembered_input()
        self._names = list(dict.fromkeys(["", *(device.name for device in self._devices), source.name]))
        device = next((device for device in self._devices if source.name in ("", device.name)), None)
        absent = source.name if self._devices and not device else None
        texts = [f"{name} (not connected)" if name == absent else name or "System default" for name in self._names]
        self.device.fill(texts, texts[self._names.index(source.name)])
        channels = max(source.channel, device.channels if device else 1)
        self.channel.fill(map(str, range(1, channels + 1)), str(source.channel))
        own = f"Its own ({device.rate:,} Hz)" if device else "Its own"
        self.rate.fill([own, *(f"{rate:,} Hz" for rate in _RATES)], f"{source.rate:,} Hz")

    def _chosen(self) -> None:
        name, was_open = self._names[self.device.currentIndex()], self._listener.microphone
        settings = self.channel.currentIndex() + 1, (0, *_RATES)[self.rate.currentIndex()]
        remember_input(Input(name, *settings) if name == remembered_input().name else Input(name))
        self._fill()
        if was_open:
            self._listener.close()
            self._listener.open()

    def _show_state(self) -> None:
        self.switch.setText("Close microphone" if self._listener.microphone else "Open microphone")
        if not self._listener.microphone:
            self._room_from = None

    def _listen_to_room(self) -> None:
        microphone = self._listener.microphone
        if self._room_from is None or not microphone:
            return
        if self._room_from < 0:
            self._room_from = microphone.position + round(_SETTLE_S * microphone.rate)
        if microphone.position >= (stop := self._room_from + ROOM_S * microphone.rate):
            samples, self._room_from = microphone.read(self._room_from, stop), None
            if samples.any():
                self._jobs.start(
                    "",
                    lambda _: check_room(samples, microphone.rate),
                    lambda room: self.told.emit(str(room), not room.good),
                )
            else:
                self.told.emit(ZEROS_MESSAGE, True)
