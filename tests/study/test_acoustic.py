import msgspec
import numpy as np
import pytest

from workbench.corpus.synthetic import synthetic_speech
from workbench.dsp.measures import MEASURES
from workbench.dsp.synthesis import vowel
from workbench.study.acoustic import Acoustic

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def woman():
    """Her F4 lies over the band, and her fricatives are unvoiced."""
    return next(synthetic_speech(seconds=6))[1]


def test_the_default_columns_are_the_eight_parameters():
    features = Acoustic(speech="loud")
    assert features.names() == ["F1", "F2", "F3", "F4", "Periodic", "Aperiodic", "Slope", "H1-H2"]
    assert np.median(features.extract(vowel(), 16000), axis=0)[:4] == pytest.approx([700, 1220, 2600, 3500], rel=0.03)


def test_no_placeholder_stands_in_many_frames(woman):
    frames = Acoustic(speech="loud").extract(woman, 8000)
    assert max(np.unique(column, return_counts=True)[1].max() for column in frames.T) < 0.05 * len(frames)


def test_no_column_tells_the_gain(woman):
    features = Acoustic(speech="loud", columns=tuple(MEASURES))
    assert np.isclose(features.extract(woman, 8000), features.extract(woman / 8, 8000), 0.01, 0.1).mean() > 0.995


@pytest.mark.parametrize("speech", ["loud", "word"])
@pytest.mark.parametrize(
    "samples", [np.zeros(4000), np.ones(1), vowel()[:100], np.random.default_rng(0).standard_normal(4000)]
)
def test_every_cell_is_finite(samples, speech):
    frames = Acoustic(speech=speech, columns=tuple(MEASURES)).extract(samples.astype(np.float32), 16000)
    assert frames.shape[1] == len(MEASURES) and len(frames) and np.isfinite(frames).all()


def test_a_column_is_the_same_alone(woman):
    together = Acoustic(speech="loud", columns=tuple(MEASURES)).extract(woman[:8000], 8000)
    for column, values in zip(MEASURES, together.T, strict=True):
        assert np.array_equal(Acoustic(speech="loud", columns=(column,)).extract(woman[:8000], 8000)[:, 0], values)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"columns": ["f9"]}, "no measure called 'f9'"),
        ({"columns": ["f1_hz", "f1_hz"]}, "twice"),
        ({"pitch_floor_hz": 900}, "under the pitch ceiling"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        msgspec.convert({"kind": "acoustic", **settings}, Acoustic)
