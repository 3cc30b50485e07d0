import numpy as np
import pytest
from msgspec.structs import replace

from tests.store.samples import noise, take
from workbench.audio.files import write_wav
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import Interval, Tier, Token
from workbench.store.exporting import export_audio
from workbench.store.importing import import_sources
from workbench.store.project import Project


def test_exported_audio_imports_as_the_same_corpus(project, tmp_path):
    phones = Tier("phones", (Interval(0, 0.125, "ə"), Interval(0.125, 0.25, 'a "b"')))
    project.add(
        [
            take(0, "007", word="/i:/", session="10", sex="f", role="test", labels={"mic": "=A1"}),
            take(1, "../محمد", word="-ing", tiers=(phones,), endpoints=(0.01, 0.2)),
            take(2, "NA", word="a,b;c", excluded=True),
            take(2, "NA", word="a,b;c"),
            take(3, ""),
            (Token(speaker="CON", rate=44100), noise(4) * np.float32(7.3)),
        ]
    )
    manifest = export_audio(project, tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "p.h5"]
    with Project(tmp_path / "again.h5", create=True) as again:
        assert import_sources(again, [manifest]).skipped == []
        assert tuple(replace(token, source="") for token in again.tokens) == project.tokens


@pytest.mark.parametrize(("cell", "labels"), [("No", {}), ("perhaps", {"original_excluded": "perhaps"})])
def test_a_later_exclusion_outlasts_what_the_first_manifest_said(project, tmp_path, cell, labels):
    write_wav(tmp_path / "a.wav", noise(0), 16000)
    (tmp_path / "first.csv").write_text(f"path,speaker,excluded\na.wav,anna,{cell}\n")
    (token,) = import_sources(project, [tmp_path / "first.csv"]).added
    assert not token.excluded
    project.update([replace(token, excluded=True)])
    with Project(tmp_path / "again.h5", create=True) as again:
        (token,) = import_sources(again, [export_audio(project, tmp_path / "out")]).added
    assert (token.excluded, token.labels) == (True, labels)


def test_only_an_empty_folder_is_used_and_a_cancelled_export_leaves_it_so(project, tmp_path):
    project.add([take(0), take(1)])
    with pytest.raises(WorkbenchError, match="not an empty folder"):
        export_audio(project, tmp_path)
    progress = Progress()
    progress.advance = lambda: Progress.cancel(progress) or progress.check()
    with pytest.raises(Cancelled):
        export_audio(project, tmp_path / "out", progress=progress)
    assert not any((tmp_path / "out").iterdir())
