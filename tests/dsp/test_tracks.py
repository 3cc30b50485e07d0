import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.synthetic import synthetic_speech
from workbench.dsp import tracks
from workbench.dsp.frames import frame_count, resample
from workbench.dsp.measures import BANDWIDTHS, FORMANTS, MEASURES, TrackSettings
from workbench.dsp.synthesis import CREAKY, vowel
from workbench.dsp.tracks import measure, measure_stream

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

ALL = list(MEASURES)
MAN_A, MAN_I, MAN_U = (700, 1220, 2600, 3500), (290, 2250, 2950, 3500), (350, 900, 2300, 3300)
WOMAN_I, WOMAN_A, CHILD_E = (430, 2760, 3370, 4300), (930, 1550, 2820, 4100), (720, 2250, 3300, 4600)


def medians(samples, rate, columns, **settings):
    return [np.median(track[5:-5]) for track in measure(samples, rate, columns, TrackSettings(**settings)).values()]


@given(st.floats(55, 650), st.sampled_from([MAN_A, WOMAN_I, WOMAN_A]))
def test_f0_is_found_over_the_whole_range(f0, formants):
    assert medians(vowel(f0, formants, seconds=0.3), 16000, ["f0_hz"]) == pytest.approx([f0], rel=0.01)


@pytest.mark.parametrize("rate", [11025, 16000, 44100, 96000])
@pytest.mark.parametrize(
    ("f0", "formants"), [(110, MAN_A), (110, MAN_I), (120, MAN_U), (210, WOMAN_I), (190, WOMAN_A), (245, CHILD_E)]
)
def test_formants_need_no_setting_for_the_speaker(f0, formants, rate):
    assert medians(vowel(f0, formants, rate=rate), rate, FORMANTS) == pytest.approx(formants, rel=0.03, abs=25)


def test_bandwidths():
    found = medians(vowel(90, MAN_A, (80, 120, 160, 220)), 16000, BANDWIDTHS)
    assert found == pytest.approx([80, 120, 160, 220], rel=0.3)


@pytest.mark.parametrize("rate", [8000, 16000])
def test_a_formant_over_the_band_is_absent_even_after_upsampling(rate):
    *lower, f4 = medians(resample(vowel(245, CHILD_E, rate=8000), 8000, rate), rate, FORMANTS)
    assert lower == pytest.approx(CHILD_E[:3], rel=0.04)
    assert np.isnan(f4)


def test_a_ringing_formant_is_not_taken_for_the_pitch():
    f0 = measure(vowel(60, (500, 1500, 2500, 3500), phonation=CREAKY, seconds=1), 16000)["f0_hz"]
    assert np.nanmax(f0) < 100


def test_a_deep_voice_does_not_halve_a_high_one_beside_it():
    both = np.concatenate([vowel(95, MAN_A, seconds=3), np.zeros(3200, np.float32), vowel(230, WOMAN_A)])
    found = measure(both, 16000)
    assert found["f0_hz"][-40:-5] == pytest.approx(230, rel=0.02)
    assert found["f4_hz"][-40:-5] == pytest.approx(WOMAN_A[3], rel=0.04)


def test_the_user_can_set_the_pitch_range_and_the_formant_ceiling():
    assert medians(vowel(900, CHILD_E), 16000, ["f0_hz"], pitch_ceiling_hz=1200) == pytest.approx([900], rel=0.01)
    assert medians(vowel(40), 16000, ["f0_hz"], pitch_floor_hz=30) == pytest.approx([40], rel=0.01)
    infant = (1100, 3000, 4900, 6200)
    assert medians(vowel(120, infant), 16000, FORMANTS, formant_ceiling_hz=8800) == pytest.approx(infant, rel=0.03)


@pytest.mark.parametrize(
    "settings",
    [{"pitch_floor_hz": 800}, {"pitch_floor_hz": 0}, {"pitch_ceiling_hz": np.nan}, {"formant_ceiling_hz": 5}],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(WorkbenchError, match="must be"):
        TrackSettings(**settings)


def test_bad_requests_name_their_cause():
    with pytest.raises(WorkbenchError, match="no measure called 'f9'"):
        measure(vowel(), 16000, ["f9"])
    with pytest.raises(WorkbenchError, match="not 4000 Hz"):
        measure(vowel(), 4000)
    with pytest.raises(WorkbenchError, match="not numbers"):
        measure(np.full(800, np.nan, np.float32), 16000)


@given(
    st.integers(0, 3000),
    st.sampled_from([8000, 8001, 16000, 22050, 96000]),
    st.sampled_from(["zero", "constant", "noise", "click", "square", "voice"]),
    st.sampled_from([1e-7, 1, 30000]),
    st.sampled_from([(50, 700), (30, 31), (1999, 2000), (30, 2000)]),
)
def test_any_sound_gives_a_value_or_nan_for_every_frame(length, rate, kind, gain, pitch_range):
    n = np.arange(length)
    kinds = {"zero": 0 * n, "constant": n >= 0, "click": n == length // 2, "square": n // 40 % 2}
    kinds |= {"noise": np.random.default_rng(length).standard_normal(length), "voice": vowel()[:length]}
    settings = TrackSettings(pitch_floor_hz=pitch_range[0], pitch_ceiling_hz=pitch_range[1])
    for track in measure((gain * kinds[kind]).astype(np.float32), rate, ALL, settings).values():
        assert track.shape == (frame_count(length, rate),) and track.dtype == np.float32
        assert not np.isinf(track).any()


def test_silence_has_no_measures_and_noise_no_pitch():
    silent = measure(np.zeros(8000, np.float32), 16000, ALL)
    assert [name for name, track in silent.items() if not np.isnan(track).all()] == ["intensity_db"]
    noise = np.random.default_rng(0).standard_normal(48000).astype(np.float32)
    assert np.mean(measure(noise, 16000)["f0_hz"] > 0) < 0.02


def test_frames_lie_at_their_times():
    pause = np.zeros(22050, np.float32)
    voiced = np.flatnonzero(measure(np.concatenate([pause, vowel(rate=44100), pause]), 44100)["f0_hz"] > 0)
    assert (voiced[0], voiced[-1]) == pytest.approx((50, 99), abs=2)


@pytest.fixture(scope="module")
def speech():
    return next(synthetic_speech(seconds=12, rate=22050))[1]


def agreement(one, other):
    return min(np.mean(np.isclose(one[name], other[name], rtol=0.02, atol=0.3, equal_nan=True)) for name in one)


def test_gain_offset_and_polarity_change_nothing(speech):
    columns = [name for name in ALL if name != "intensity_db"]
    assert agreement(measure(speech, 22050, columns), measure(0.002 - 0.02 * speech, 22050, columns)) > 0.99


def test_a_column_does_not_depend_on_which_others_are_asked_for(speech):
    together = measure(speech[:30000], 22050, ALL)
    for name in ALL:
        np.testing.assert_array_equal(measure(speech[:30000], 22050, [name])[name], together[name])


def test_blocks_and_chunks_leave_no_seams(speech, monkeypatch):
    whole = measure(speech, 22050)
    monkeypatch.setattr(tracks, "_BLOCK", 280)
    pieced = measure_stream(np.array_split(speech, 37), 22050)
    assert pieced["f0_hz"] == pytest.approx(whole["f0_hz"], rel=1e-3, nan_ok=True)
    voiced = whole["f0_hz"] > 0  # which faint frames count as speech depends on the block
    assert agreement(*({name: found[name][voiced] for name in found} for found in (whole, pieced))) > 0.98


def test_hum_in_a_long_pause_is_not_a_voice(monkeypatch):
    monkeypatch.setattr(tracks, "_BLOCK", 200)
    sound = 1e-4 * np.sin(2 * np.pi * 100 * np.arange(8 * 16000) / 16000).astype(np.float32)
    sound[:8000] += vowel()
    assert np.isnan(measure(sound, 16000)["f0_hz"][60:]).all()


def test_noise_in_a_long_pause_is_not_speech(monkeypatch):
    monkeypatch.setattr(tracks, "_BLOCK", 200)
    sound = 0.002 * np.random.default_rng(0).standard_normal(8 * 16000).astype(np.float32)
    sound[:8000] += vowel()
    assert np.isnan(measure(sound, 16000)["f1_hz"][60:]).all()


def test_it_can_be_cancelled():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        measure(vowel(), 16000, progress=progress)


def test_a_resonance_in_the_pauses_is_not_a_voice():
    rng, hz = np.random.default_rng(0), np.fft.rfftfreq(32000, 1 / 16000)
    room = np.fft.irfft(np.fft.rfft(rng.standard_normal(32000)) / (1 + ((hz - 450) / 100) ** 2))
    sound = 0.01 * room / room.std()
    sound[:16000] += vowel(105, seconds=1)
    assert np.nanmax(measure(sound.astype(np.float32), 16000)["f0_hz"]) < 200
