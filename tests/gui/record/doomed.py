"""A window that records hands-free into the project it is given until it is killed. It prints each prompt."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from workbench.gui.window import Window

application = QApplication([])
application.setOrganizationName("speaker-workbench-tests")
window = Window()
window.show()
pane = window.show_pane("Record")
shown = set()


def begin():
    pane.choices.mode.setCurrentText("Hands-free")
    pane.start_or_stop()


def print_prompt():
    if pane.stage.cue.go and pane.stage.cue.prompt not in shown:
        shown.add(pane.stage.cue.prompt)
        print(pane.stage.cue.prompt, flush=True)


pane.prompter.changed.connect(print_prompt)
window.session.open(Path(sys.argv[1]), then=begin)
application.exec()
