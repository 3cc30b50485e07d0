"""Files saved in each format version keep opening whole. They are never made again."""

import gzip
from pathlib import Path

import numpy as np

from workbench.corpus.tokens import Interval, Speaker, Tier
from workbench.store.project import Project


def test_format_1(path):
    path.write_bytes(gzip.decompress(Path(__file__).with_name("format-1.gz").read_bytes()))
    with Project(path) as project:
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
