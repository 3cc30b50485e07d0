"""The settings of the spectrogram and the trackers. Each change shows at once."""

from typing import get_args

from msgspec.structs import asdict
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QGroupBox, QWidget

from workbench.core.errors import WorkbenchError
from workbench.dsp.measures import CEILING_LIMITS_HZ, PITCH_LIMITS_HZ, TrackSettings
from workbench.dsp.spectra import Shape
from workbench.dsp.spectrogram import LIMITS, SpectrogramSettings
from workbench.gui.inspect.choices import Choices
from workbench.gui.widgets import Choice, column, label, tooltip

_AUTO = CEILING_LIMITS_HZ[0] - 250  # the ceiling's lowest step stands for "auto"
_LIMITS = LIMITS | {"formant_ceiling_hz": (_AUTO, CEILING_LIMITS_HZ[1])}
_SPECTROGRAM = {  # title, unit, step, hint
    "low_hz": ("&From", "Hz", 100, "The lowest frequency shown."),
    "high_hz": ("&To", "Hz", 500, "The highest frequency shown, in the spectra too."),
    "range_db": ("&Dynamic range", "dB", 5, "Whatever lies further under the strongest point in view is blank."),
    "emphasis_db": ("&Pre-emphasis", "dB/octave", 1, "Lifts high frequencies; levels at 1 kHz stay as they are."),
    "window_ms": ("&Window", "ms", 1, "5 ms shows formants and pulses, 30 ms shows harmonics."),
}
_TRACKS = {
    "pitch_floor_hz": ("Pitch f&loor", "Hz", 5, "No lower F0 is considered."),
    "pitch_ceiling_hz": ("Pitch &ceiling", "Hz", 25, "No higher F0 is considered."),
    "formant_ceiling_hz": ("F&ormant ceiling", "Hz", 250, "Five formants lie under it. Auto finds it from the sound."),
}


class SettingsDialog(QDialog):
    def __init__(self, choices: Choices, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Inspect settings")
        self._choices = choices
        self.boxes: dict[str, QDoubleSpinBox] = {}
        self.shape = Choice("Window shape", self._edited, get_args(Shape))
        self.shape.setToolTip(tooltip("As in Praat, a Gaussian window is twice as long as its setting."))
        self.problem = label(wrap=True)
        groups = [QGroupBox("Spectrogram"), QGroupBox("Pitch and formants")]
        forms = [self._form(group, rows) for group, rows in zip(groups, (_SPECTROGRAM, _TRACKS), strict=True)]
        forms[0].addRow("Window &shape", self.shape)
        self.boxes["formant_ceiling_hz"].setSpecialValueText("auto")
        kinds = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(kinds.RestoreDefaults | kinds.Close)
        buttons.rejected.connect(self.reject)
        buttons.button(kinds.RestoreDefaults).clicked.connect(self._restore)
        self.setLayout(column(*groups, self.problem, buttons))
        buttons.button(kinds.Close).setDefault(True)
        choices.changed.connect(self._fill)
        self._fill()

    def _form(self, group: QGroupBox, rows: dict[str, tuple[str, str, int, str]]) -> QFormLayout:
        form = QFormLayout(group)
        for name, (title, unit, step, hint) in rows.items():
            box = self.boxes[name] = QDoubleSpinBox(suffix=f" {unit}", singleStep=step, decimals=int(step == 1))
            box.setRange(*_LIMITS.get(name, PITCH_LIMITS_HZ))
            box.setKeyboardTracking(False)
            box.setToolTip(tooltip(hint))
            box.valueChanged.connect(self._edited)
            form.addRow(title, box)
        return form

    def _fill(self) -> None:
        display = self._choices.display
        values = asdict(display.spectrogram) | asdict(display.tracks)
        for name, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setValue(_AUTO if values[name] is None else values[name])
        self.shape.fill(get_args(Shape), display.spectrogram.shape)
        self.problem.clear()

    def _restore(self) -> None:
        self._choices.change(spectrogram=SpectrogramSettings(), tracks=TrackSettings())
        self._fill()

    def _edited(self) -> None:
        low, high, ceiling = (self.boxes[name].value() for name in _TRACKS)
        values = {name: self.boxes[name].value() for name in _SPECTROGRAM}
        try:
            spectrogram = SpectrogramSettings(shape=get_args(Shape)[self.shape.currentIndex()], **values)
            tracks = TrackSettings(
                pitch_floor_hz=low, pitch_ceiling_hz=high, formant_ceiling_hz=None if ceiling == _AUTO else ceiling
            )
        except WorkbenchError as error:
            self.problem.setText(str(error))
        else:
            self.problem.clear()
            self._choices.change(spectrogram=spectrogram, tracks=tracks)
