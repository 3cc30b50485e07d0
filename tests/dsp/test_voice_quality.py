import numpy as np
import pytest

from tests.benchmarks import trackers
from workbench.audio.files import read_sound
from workbench.corpus.textgrid import read_textgrid
from workbench.dsp.averages import frames_between
from workbench.dsp.harmonics import level_near, spectral_slope
from workbench.dsp.synthesis import BREATHY, CREAKY, MODAL, Phonation, vowel
from workbench.dsp.tracks import measure, periodicity_map

TIMES = np.arange(16000) / 16000


def mean(samples, column):
    return np.nanmean(measure(samples.astype(np.float32), 16000, [column])[column])


def harmonics(f0, levels_db):
    return sum(10 ** (level / 20) * np.cos(2 * np.pi * f0 * k * TIMES + k) for k, level in enumerate(levels_db, 1))


def noise(level_db):
    return 10 ** (level_db / 20) * np.random.default_rng(0).standard_normal(len(TIMES))


def test_phonations_come_in_the_order_of_the_paper():
    modal, breathy, creaky = vowel(120, phonation=MODAL), vowel(120, phonation=BREATHY), vowel(65, phonation=CREAKY)
    assert mean(creaky, "h1_h2_db") + 3 < mean(modal, "h1_h2_db") < mean(breathy, "h1_h2_db") - 3
    assert mean(modal, "aperiodic_db") + 3 < mean(breathy, "aperiodic_db") < mean(creaky, "aperiodic_db") - 2
    assert mean(breathy, "cpp_db") < mean(modal, "cpp_db") - 5
    assert mean(creaky, "creak") > 0.6 and mean(modal, "creak") == mean(breathy, "creak") == 0


@pytest.mark.parametrize("snr_db", [10, 0, -10])
@pytest.mark.parametrize("rate", [8000, 16000])
def test_the_periodic_share_of_a_tone_in_noise(rate, snr_db):
    assert trackers.periodic_share_error(rate, 150, snr_db) < 0.06


def test_the_map_parts_voicing_from_frication():
    found = periodicity_map(vowel(120, (260, 1500, 2600, 3500), frication=1), 16000)
    low, high = found.channels_hz < 600, (found.channels_hz > 4300) & (found.channels_hz < 5500)
    assert found.periodic_share.shape == found.level_db.shape == (50, 60)
    assert np.nanmean(found.periodic_share[:, low]) > 0.9 and np.nanmean(found.periodic_share[:, high]) < 0.25
    assert np.isnan(periodicity_map(np.zeros(800, np.float32), 8000).periodic_share).all()


def test_levels_of_harmonics():
    tone, one = harmonics(200, [-20, -26, -40]).astype(np.float32), np.ones(1)
    assert level_near(tone, 16000, 0.5 * one, 200 * one, 200 * one) == pytest.approx(-20, abs=0.4)
    assert mean(tone, "h1_h2_db") == pytest.approx(6, abs=0.5)


def test_the_correction_removes_the_vowel_from_h1_h2():
    close, open_ = vowel(120, (330, 2200, 2900, 3500)), vowel(120, (750, 1250, 2600, 3500))
    assert abs(mean(close, "h1_h2_db") - mean(open_, "h1_h2_db")) > 3
    assert mean(close, "h1_h2_corrected_db") == pytest.approx(mean(open_, "h1_h2_corrected_db"), abs=1)


def test_slope():
    hz = np.arange(129) * 31.25
    assert spectral_slope(10 ** (-0.7 * hz[None] / 1000), 31.25) == pytest.approx(-7, abs=0.01)


@pytest.mark.parametrize("ratio_db", [5, 15, 30])
def test_hnr_is_the_ratio_of_tone_to_noise(ratio_db):
    tone = harmonics(137, [0, -3, -6, -9, -12])
    assert mean(tone / tone.std() + noise(-ratio_db), "hnr_db") == pytest.approx(ratio_db, abs=1)


@pytest.mark.parametrize(("jitter", "shimmer"), [(0.005, 0.03), (0.015, 0.08)])
def test_jitter_and_shimmer_are_those_of_the_source(jitter, shimmer):
    """Neighbours drawn with a deviation s differ by 2 s / √π on average. A brief pulse keeps the cycles apart."""
    wide = (250, 250, 300, 300)
    jittery, shimmery = (Phonation(0.1, aspiration=0, jitter=j, shimmer=s) for j, s in [(jitter, 0), (0, shimmer)])
    assert mean(vowel(100, bandwidths_hz=wide, phonation=jittery, seconds=3), "jitter_percent") == pytest.approx(
        113 * jitter, rel=0.2
    )
    assert mean(vowel(100, bandwidths_hz=wide, phonation=shimmery, seconds=3), "shimmer_percent") == pytest.approx(
        113 * shimmer, rel=0.2
    )


def test_a_nasal_peak_lowers_a1_p0():
    steady = Phonation(jitter=0, shimmer=0)
    oral = vowel(125, phonation=steady, seconds=1)
    spectrum = np.fft.rfft(oral)
    spectrum[200:300] *= 2
    assert mean(oral, "a1_p0_db") - mean(np.fft.irfft(spectrum), "a1_p0_db") == pytest.approx(5.5, abs=1.5)
    assert np.isnan(measure(vowel(260, (290, 2250, 2950, 3500)), 16000, ["a1_p0_db"])["a1_p0_db"][5:-5]).all()


def test_marked_creak_is_found_in_real_speech(shared):
    sound = read_sound(shared / "samples/creak/example.wav")
    creak = np.nan_to_num(measure(sound.samples, sound.rate, ["creak"])["creak"])
    (tier,) = (
        tier for tier in read_textgrid(shared / "samples/creak/example.TextGrid") if tier.name == "speaker-creak"
    )
    marked = [creak[frames_between(item.start, item.end)] for item in tier.intervals if item.text]
    assert len(marked) == 2 and all(stretch.mean() > 0.4 for stretch in marked)
    assert creak.sum() - sum(stretch.sum() for stretch in marked) < 0.04 * len(creak)


def test_h1_h2_agrees_with_voicesauce(shared):
    plain, corrected, cpp = trackers.voicesauce_differences()
    assert plain < 0.5 and corrected < 0.6 and cpp < 1.5


def test_f0_agrees_with_a_laryngograph(shared):
    wrong_voicing, gross, fine = trackers.laryngograph_errors(trackers.our_pitch)
    assert wrong_voicing < 6 and gross < 0.5 and fine < 1.5
