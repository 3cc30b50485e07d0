"""Files saved in each format version keep opening whole. They are never made again."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from workbench.core.progress import Progress
from workbench.corpus.tokens import Interval, Speaker, Tier
from workbench.store.project import Project
from workbench.study.identify import Identifier
from workbench.study.record import load_run
from workbench.study.results import results
from workbench.study.verification import score_frames


def opened(name, path):
    path.write_bytes(gzip.decompress(Path(__file__).with_name(name).read_bytes()))
    return Project(path)


def test_format_1(path):
    with opened("format-1.gz", path) as project:
        first, second = project.tokens
        assert [first.label(name) for name in ("speaker", "word", "session", "sex", "role", "mic")] == [
            *("Zoë", "/i:/", "007", "f", "enrol", "head")
        ]
        assert (first.id, first.rate, first.source, first.start_s) == (1, 16000, "a.wav", 1.5)
        assert (second.id, second.endpoints, second.excluded) == (3, (0.001, 0.002), True)
        assert second.tiers == (Tier("phones", (Interval(0, 0.002, "ə"),)),)
        np.testing.assert_array_equal(project.read(first) * 32768, np.arange(-50, 50) * 100)
        np.testing.assert_array_equal(project.read(second), np.float32([0.1, -2.5] * 10))
        assert (project.levels[1].silent, project.levels[3].finite) == (False, True)
        assert project.speakers["Zoë"] == Speaker(name="Zoë", sex="f", notes="hoarse", consent="signed")
        assert project.setting("script") == {"rounds": 2}
        [run] = project.runs
        details, arrays = project.load_run(run.id)
        assert (run.summary, run.speakers, details) == ({"recipe": "x"}, ("Zoë",), {"columns": ["c1"]})
        np.testing.assert_array_equal(arrays["a/b"], np.eye(2))
        assert project.add([(first, np.zeros(4))])[0].id == 4


@pytest.mark.parametrize(("number", "recipe"), list(enumerate(["enhancement", "acoustic-parameters", "best"])))
def test_the_runs_of_format_1_keep_their_meaning(path, number, recipe):
    """Of its tokens, the file keeps only the first test token."""
    with opened("format-1-runs.gz", path) as project:
        (token,), info = project.tokens, project.runs[number]
        run, samples = load_run(project, info.id), project.read(token)
        assert run.recipe.name == recipe
        assert [result._asdict() for result in results(run)] == info.summary["results"]
        word = run.design.word[run.design.rows("test")[:1]]
        for outcome in run.outcomes:
            frames = outcome.trained.features.extract(samples, token.rate)
            scores = score_frames(run.design, outcome, [frames], word, Progress())
            np.testing.assert_allclose(scores[0], outcome.scores[0], rtol=0.01, atol=0.01)
        if recipe != "acoustic-parameters":  # the only one that was not calibrated
            assert Identifier(project, run).identify(samples, token.rate).ranking[0].speaker == token.speaker
