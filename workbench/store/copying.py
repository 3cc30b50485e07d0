"""Writing a project anew, so that the new file holds only what the catalogue names."""

from pathlib import Path

from msgspec.structs import replace

from workbench.core.progress import Progress
from workbench.store import layout
from workbench.store.audio import Audio
from workbench.store.catalogue import Catalogue
from workbench.store.change import Change
from workbench.store.container import Container
from workbench.store.reader import Reader


def write_copy(source: Reader, container: Container, kept: Catalogue, path: Path, progress: Progress) -> Catalogue:
    """Write `kept` with its audio and runs to `path`, read it all back, and return its catalogue."""
    progress.stage("Writing the project", len(kept.entries) + len(kept.runs))
    with container.new_file(path) as transaction:
        transaction.run(layout.create)
        change = Change(transaction, Catalogue())
        change.catalogue = copy = kept.copy()
        copy.removed.clear()
        for token, samples in source.stream(kept.tokens):
            entry = kept.entries[token.id]
            change.put(replace(entry, offset=change.append_audio(Audio(samples, token.digest, entry.levels))))
            progress.advance()
        for id in kept.runs:
            change.write_run(id, *source.load_run(id))
            progress.advance()
        change.finish()

    progress.stage("Checking the new file", len(kept.entries) + len(kept.runs))
    with Reader(path, read_only=True) as written:
        written.load()
        for _ in written.stream(kept.tokens):
            progress.advance()
        for id in kept.runs:
            written.load_run(id)
            progress.advance()
    return copy
