"""Checking a spooled take and making it a token."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.corpus.sittings import rivals, slot_of
from workbench.corpus.takes import Verdict, check_take
from workbench.corpus.tokens import Token
from workbench.store.audio import prepare
from workbench.store.project import Project
from workbench.store.take_files import UNFINISHED, WITH_GAP, read_spool


class Take(Struct, frozen=True):
    token: Token | None  # None if there was nothing to keep
    verdict: Verdict


def commit_take(project: Project, path: Path) -> Take | None:
    """Move a take from its spool file into the project. None if it has no sound yet, or is there already.

    A good take replaces earlier versions and a bad one does not, by excluding one or the other. Nothing is deleted.
    A free recording cannot be asked for again, so it is used whatever its faults.
    """
    spooled, take = read_spool(path), None
    if spooled:
        token, samples = spooled
        verdict = check_take(samples, token.rate, one_word=bool(token.word))
        prompted, faults = slot_of(token) is not None, verdict.faults
        if path.suffix == WITH_GAP and "drop-out" not in faults:
            faults += ("drop-out",)
        if path.suffix == UNFINISHED:
            faults = ("interrupted", *(fault for fault in faults if fault != "cut off"))
        verdict, audio = replace(verdict, faults=faults), prepare(samples)
        if audio.levels.silent or (prompted and path.suffix == UNFINISHED and not verdict.spoken):
            take = Take(None, verdict)
        elif not _is_stored(project, token, audio.digest):
            if faults:
                token = replace(token, labels=token.labels | {"fault": ", ".join(faults)}, excluded=prompted)
            with project.together():
                (token,) = project.add([(token, audio)])
                if not token.excluded:
                    project.update(replace(rival, excluded=True) for rival in rivals(token, project.tokens))
            take = Take(token, verdict)
    path.unlink()
    return take


def _is_stored(project: Project, token: Token, digest: str) -> bool:
    """The program may have died between storing a take and removing its file."""
    recorded = token.label("recorded")
    return any(other.digest == digest and other.label("recorded") == recorded for other in project.tokens)
