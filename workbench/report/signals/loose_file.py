"""Inspecting a sound file that is in no project."""

from pathlib import Path

from workbench.audio.seeking import open_sound
from workbench.core.errors import WorkbenchError
from workbench.corpus.textgrid import read_textgrid, textgrid_beside
from workbench.corpus.tokens import Tier, Token
from workbench.report.signals.inspection import Features, Inspection
from workbench.report.signals.recording import Recording
from workbench.study.record import Run


def open_loose_file(path: Path, run: Run | None = None) -> tuple[Inspection, str]:
    """With the tiers of a TextGrid beside it. Its token has the id 0. The text says what was amiss, if anything."""
    try:
        sound = open_sound(path)
    except WorkbenchError as error:
        raise WorkbenchError(f"Cannot read {path.name}: {error}.") from None
    warnings = [f"{path.name}: {sound.warning}."] if sound.warning else []
    tiers: tuple[Tier, ...] = ()
    if grid := textgrid_beside(path):
        try:
            tiers = read_textgrid(grid)
        except WorkbenchError as error:
            warnings.append(str(error))
    token = Token(speaker="", rate=sound.rate, length=sound.length, source=str(path.absolute()), tiers=tiers)
    return Inspection(token, Recording(token, sound.read), Features.of([token], run)), "\n".join(warnings)
