import numpy as np
import pytest
import soundfile
import soxr

from workbench.corpus.health import check
from workbench.corpus.tokens import Token
from workbench.store.project import Project


def hiss(seed, length=8000):
    return np.random.default_rng(seed).normal(0, 0.05, length).astype(np.float32)


def token(speaker="a", rate=16000, **labels):
    return Token(speaker=speaker, rate=rate, **labels)


@pytest.fixture
def problems(tmp_path):
    def problems(items):
        with Project(tmp_path / "p.h5", create=True) as project:
            project.add(items)
            return check(project.tokens, project.levels)

    return problems


TONE = np.sin(np.arange(8000) * 0.0731).astype(np.float32)


@pytest.mark.parametrize(
    ("samples", "kinds"),
    [
        (hiss(0), []),
        (hiss(0) / 300, []),
        (hiss(0) / np.abs(hiss(0)).max(), []),
        (hiss(0) * 50, []),
        (np.zeros(8000), ["silent"]),
        (np.full(8000, 0.1), ["silent"]),
        (np.sign(hiss(0)) / 32768, ["silent"]),
        (np.zeros(0), ["silent", "short"]),
        (np.append(hiss(0), np.nan), ["non-finite"]),
        (np.append(hiss(0), -np.inf), ["non-finite"]),
        (np.clip(hiss(0) * 10, -1, 1), ["clipped"]),
        (np.clip(TONE * 2, -1, 1) / 2, ["clipped"]),
        (hiss(0, 1500), ["short"]),
    ],
)
def test_faults_of_one_token(problems, samples, kinds):
    found = problems([(token(), samples), (token(excluded=True), samples)])
    assert [(problem.kind, problem.token_ids) for problem in found] == [(kind, (1,)) for kind in kinds]


def test_duplicates_and_those_that_contradict_each_other(problems):
    between, within = problems(
        (token(speaker), hiss(seed)) for speaker, seed in zip("aaabb", [1, 1, 2, 2, 3], strict=True)
    )
    assert (between.token_ids, within.token_ids) == ((3, 4), (1, 2))
    assert "different speakers" in between.message


def test_the_rarer_rate_is_pointed_out(problems):
    [problem] = problems((token(rate=rate), hiss(seed)) for seed, rate in enumerate([8000, 16000, 16000]))
    assert (problem.kind, problem.token_ids) == ("bandwidth", (1,))


def test_real_speech_upsampled_from_the_telephone_band_is_found(problems, shared):
    items = []
    for number, speaker in enumerate(["1272", "1462", "1673", "174"]):
        for path in sorted((shared / "corpora/books" / speaker).iterdir())[:3]:
            samples, rate = soundfile.read(path)
            if number == 1:
                samples = soxr.resample(soxr.resample(samples, rate, 8000), 8000, rate)
            items.append((token(speaker, rate), np.rint(samples * 16384) / 32768))
    [problem] = problems(items)
    assert (problem.kind, problem.token_ids) == ("bandwidth", (4, 5, 6))
    assert "about 4 kHz" in problem.message


def test_a_cell_with_only_silence_is_missing(problems):
    cells = [(speaker, word) for speaker in "abc" for word in ("yes", "no")]
    found = problems((token(s, word=w), hiss(seed) * (seed != 3)) for seed, (s, w) in enumerate(cells))
    assert found[-1].message == "1 speaker-word cell with no usable token: b lacks “no”."


def test_free_speech_has_no_cells_to_miss(problems):
    assert problems((token(speaker, word=f"sentence {n}"), hiss(n)) for n, speaker in enumerate("aabb")) == []


def test_names_that_differ_only_in_case(problems):
    [problem] = problems((token(name), hiss(seed)) for seed, name in enumerate(["S01", "s02", "s01"]))
    assert (problem.kind, problem.token_ids) == ("spelling", (1, 3))


def test_labels_that_cannot_be_right(problems):
    found = problems([(token(sex="f"), hiss(0)), (token(sex="m"), hiss(1)), (token(""), hiss(2))])
    assert [(problem.kind, problem.token_ids) for problem in found] == [("no speaker", (3,)), ("sex", (1, 2))]
