"""Adding files to a project."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import batched, parallel_map
from workbench.core.progress import Progress
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.loading import read_entry
from workbench.corpus.sources import find_sources
from workbench.corpus.tokens import STANDARD_LABELS, Token
from workbench.store.project import Project


class ImportReport(Struct):
    added: list[Token] = []
    already_there: int = 0
    skipped: list[Remark] = []


def import_sources(
    project: Project, sources: Iterable[str | Path], *, pattern: str | None = None, progress: Progress | None = None
) -> ImportReport:
    """Add every readable sound that the project lacks, in one commit."""
    found = find_sources(sources, pattern=pattern)
    known = {token.source for token in project.tokens}
    entries = [entry for entry in found.entries if entry.path not in known]
    report = ImportReport([], len(found.entries) - len(entries), found.skipped)

    def load(batch: list[Entry]) -> list[tuple[Token, Floats]]:
        loaded = []
        for entry in batch:
            try:
                sound = read_entry(entry)
            except WorkbenchError as error:
                report.skipped.append(Remark(entry.path, str(error)))
                continue
            labels = dict(entry.labels)
            speaker, word, session, sex, role = (labels.pop(name, "") for name in STANDARD_LABELS)
            token = Token(
                speaker=speaker,
                word=word,
                session=session,
                sex=sex,
                role=role,
                labels=labels,
                rate=sound.rate,
                source=entry.path,
            )
            loaded.append((token, sound.samples))
        return loaded

    def items() -> Iterator[tuple[Token, Floats]]:
        for loaded in parallel_map(load, batched(entries, 32), progress):
            yield from loaded

    report.added = project.add(items())
    return report
