import csv

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import Qt

from tests.gui.driving import choose_file, click, open_project, settle
from workbench.corpus.tokens import Token
from workbench.dsp.synthesis import vowel
from workbench.gui.voices.measure import open_measure_dialog
from workbench.gui.voices.pane import VoicesPane
from workbench.report.figures import save_chart

SAID = [
    ("Bob", "m", "a", vowel(100, (700, 1220, 2600, 3500))),
    ("Bob", "m", "i", vowel(140, (290, 2250, 2950, 3500))),
    ("<b>Eve", "f", "a", vowel(190, (930, 1550, 2820, 4100))),
    ("mute", "", "a", np.zeros(800, np.float32)),
]


@pytest.fixture
def pane(qtbot, session, tmp_path):
    pane = VoicesPane(session)
    qtbot.addWidget(pane)
    pane.show()
    assert pane.next_button.isVisible()
    open_project(qtbot, session, tmp_path / "p.h5")
    items = [(Token(speaker=name, sex=sex, word=word, rate=16000), samples) for name, sex, word, samples in SAID]
    session.change("Adding", lambda project, _: project.add(items))
    settle(qtbot, session)
    return pane


def test_the_table_has_each_speakers_pitch_and_formants(qtbot, session, pane):
    eve, bob, mute = pane.table.table.rows
    assert pane.body.isVisible() and [eve[:3], bob[:3], mute[:3]] == [
        ["<b>Eve", "f", 1],
        ["Bob", "m", 2],
        ["mute", "", 0],
    ]
    assert bob[3:] == pytest.approx([120, 20, 495, 1735, 2775, 3500], rel=0.04)
    assert np.isnan(mute[3:]).all()
    qtbot.keyClick(pane.word, Qt.Key.Key_End)
    settle(qtbot, session)
    (bob,) = pane.table.table.rows
    assert (bob[3], bob[6]) == pytest.approx((140, 2250), rel=0.02)


def test_every_chart_draws_and_exports_with_the_chosen_speaker(session, pane, tmp_path):
    grid = pane.table.grid
    names = (grid.model().index(row, 0) for row in range(grid.model().rowCount()))
    grid.setCurrentIndex(next(name for name in names if name.data().strip() == "Bob"))
    assert session.speaker == "Bob"
    for kind in range(pane.kind.count()):
        pane.kind.setCurrentIndex(kind)
        save_chart(pane.chart.chart, tmp_path / f"{pane.chart.chart.name}.svg")
    assert len(list(tmp_path.glob("*.svg"))) == 4
    tokens = pane.chart.chart.panels[0].layers[0]
    assert tokens.label == "tokens of Bob" and tokens.x == pytest.approx([1220, 2250], rel=0.02)


def test_a_cancelled_measurement_can_be_taken_up_again(qtbot, session, pane):
    pane.invalidate()
    session.jobs.running[0].cancel()
    settle(qtbot, session)
    click(qtbot, pane, "Measure the voices")
    settle(qtbot, session)
    assert pane.body.isVisible()


def test_the_dialog_writes_the_table_and_names_what_it_skipped(qtbot, session, pane, tmp_path, failures):
    (tmp_path / "in").mkdir()
    soundfile.write(tmp_path / "in" / "a.wav", vowel(150), 16000)
    (tmp_path / "in" / "broken.wav").write_bytes(b"RIFF nonsense")
    dialog = open_measure_dialog(session, pane)
    assert not dialog.go.isEnabled()
    click(qtbot, dialog, "Add folder…")
    choose_file(qtbot, dialog, tmp_path / "in")
    dialog.per.setCurrentText("Token (means)")
    dialog.columns["creak"].setChecked(False)
    click(qtbot, dialog, "Measure…")
    choose_file(qtbot, dialog, tmp_path / "out.csv")
    settle(qtbot, session)
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert float(row["f0_hz"]) == pytest.approx(150, rel=0.02) and "creak" not in row
    assert "broken.wav" in failures.pop()
