"""The dialog that does what `workbench measure` does."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QSpinBox,
    QWidget,
)

from workbench.core.progress import Progress
from workbench.dsp.measures import CEILING_LIMITS_HZ, DEFAULTS, MEASURES, PITCH_LIMITS_HZ, TrackSettings
from workbench.gui.session import Session
from workbench.gui.widgets import (
    STRETCH,
    Choice,
    ask_for_files,
    ask_for_folder,
    ask_to_save,
    button,
    column,
    label,
    row,
    tooltip,
)

if TYPE_CHECKING:
    from workbench.report.measuring import MeasureReport

_ROWS: dict[str, Literal["frame", "token", "interval"]] = {
    "10 ms frame": "frame",
    "Token (means)": "token",
    "TextGrid interval (means)": "interval",
}
_REMARKS_SHOWN = 12


def _hertz(limits: tuple[int, int], value: float, name: str) -> QSpinBox:
    box = QSpinBox(suffix=" Hz", minimum=limits[0], maximum=limits[1], value=round(value), singleStep=10)
    box.setAccessibleName(name)
    return box


def _ticked(text: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(True)
    return box


class MeasureDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self.setWindowTitle("Measure files")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sources = QListWidget()
        self.sources.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.sources.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sources.setAccessibleName("Sources")
        self.sources.setMaximumHeight(110)
        self.per, self.tier = Choice("One row per", self._check, _ROWS), QLineEdit(placeholderText="every tier")
        self.tier.setAccessibleName("Tier")
        self.channel = Choice("Channel", self._check, ("auto", "1", "2", "mix"))
        self.floor = _hertz(PITCH_LIMITS_HZ, DEFAULTS.pitch_floor_hz, "Pitch floor")
        self.ceiling = _hertz(PITCH_LIMITS_HZ, DEFAULTS.pitch_ceiling_hz, "Pitch ceiling")
        self.automatic = _ticked("Find it in each sound")
        self.formant_ceiling = _hertz(CEILING_LIMITS_HZ, 5500, "Formant ceiling")
        self.columns = {name: _ticked(measure.label) for name, measure in MEASURES.items()}
        self.problem = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("&Measure…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.go.setDefault(True)
        buttons.accepted.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self._form(), self.problem, buttons))
        for signal in (self.floor.valueChanged, self.ceiling.valueChanged, self.automatic.toggled):
            signal.connect(self._check)
        self._check()

    def _form(self) -> QFormLayout:
        adders = column(
            button("Add &files…", lambda: ask_for_files(self, "Sounds or manifests", "", self.add, several=True)),
            button("Add f&older…", lambda: ask_for_folder(self, "A folder of sounds", lambda path: self.add([path]))),
            button("C&lear", self._clear),
            STRETCH,
        )
        ticks = QGridLayout()
        for place, (name, box) in enumerate(self.columns.items()):
            box.setToolTip(tooltip(MEASURES[name].meaning))
            box.toggled.connect(self._check)
            ticks.addWidget(box, *divmod(place, 5))
        form = QFormLayout()
        form.addRow("Sources", row(self.sources, adders))
        form.addRow("One row per", row(self.per, "Tier", self.tier))
        form.addRow("Channel", row(self.channel, STRETCH))
        form.addRow("Pitch range", row(self.floor, "to", self.ceiling, STRETCH))
        form.addRow("Formant ceiling", row(self.formant_ceiling, self.automatic, STRETCH))
        form.addRow("Measures", ticks)
        return form

    def add(self, paths: list[Path]) -> None:
        self.sources.addItems([str(path) for path in paths])
        self._check()

    def _clear(self) -> None:
        self.sources.clear()
        self._check()

    def _check(self) -> None:
        self.tier.setEnabled(_ROWS[self.per.currentText()] == "interval")
        self.formant_ceiling.setEnabled(not self.automatic.isChecked())
        problems = {
            "Add sound files, a folder or a manifest.": not self.sources.count(),
            "The pitch floor must be under the ceiling.": self.floor.value() >= self.ceiling.value(),
            "Tick at least one measure.": not any(box.isChecked() for box in self.columns.values()),
        }
        self.problem.setText(next((text for text, present in problems.items() if present), ""))
        self.go.setEnabled(not self.problem.text())

    def _ask_where(self) -> None:
        ask_to_save(self, "Save the table as", "measures", {".csv": "CSV", ".tsv": "Tab-separated"}, self._start)

    def _start(self, out: Path) -> None:
        session, sources = self._session, [self.sources.item(k).text() for k in range(self.sources.count())]
        per, tier = _ROWS[self.per.currentText()], self.tier.text().strip() if self.tier.isEnabled() else ""
        columns = tuple(name for name, box in self.columns.items() if box.isChecked())
        channel = self.channel.currentText()
        tracking = TrackSettings(
            pitch_floor_hz=self.floor.value(),
            pitch_ceiling_hz=self.ceiling.value(),
            formant_ceiling_hz=None if self.automatic.isChecked() else self.formant_ceiling.value(),
        )

        def work(progress: Progress) -> "MeasureReport":
            from workbench.audio.channels import parse_channel
            from workbench.report.measuring import Measuring, measure_files  # the trackers take long to import

            options = Measuring(per=per, tier=tier, columns=columns, tracking=tracking, channel=parse_channel(channel))
            return measure_files(sources, out, options, progress)

        def done(report: "MeasureReport") -> None:
            summary = f"{report.summary()}; the table is {out}"
            session.message.emit(summary)
            if remarks := [*(f"Skipped {remark}" for remark in report.skipped), *map(str, report.warnings)]:
                more = [f"… and {len(remarks) - _REMARKS_SHOWN:,} more"] * (len(remarks) > _REMARKS_SHOWN)
                session.failed.emit("\n".join([summary, "", *remarks[:_REMARKS_SHOWN], *more]))

        session.jobs.start("Measuring", work, done)
        self.accept()


def open_measure_dialog(session: Session, parent: QWidget) -> MeasureDialog:
    dialog = MeasureDialog(session, parent)
    dialog.open()
    return dialog
