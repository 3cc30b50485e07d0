import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.dsp.endpoints import find_speech, find_word, intensity

RATE = 12500


def token(*stretches, noise=1e-3, seconds=1.5):
    """A tone at each (start, end, amplitude), in noise."""
    time = np.arange(round(seconds * RATE)) / RATE
    sound = noise * np.random.default_rng(0).standard_normal(len(time))
    for start, end, amplitude in stretches:
        sound += amplitude * np.sin(2 * np.pi * 300 * time) * ((start <= time) & (time < end))
    return sound.astype(np.float32)


def word_in(sound):
    return pytest.approx([frame / 100 for frame in find_word(intensity(sound, RATE))], abs=0.025)


@pytest.mark.parametrize("noise", [0, 1e-4, 1e-2])
@pytest.mark.parametrize("offset", [0, 0.4])
def test_the_word_is_found_in_noise_or_silence_with_any_offset(noise, offset):
    assert word_in(token((0.5, 0.9, 0.3), noise=noise) + offset) == [0.5, 0.9]


def test_clicks_are_no_part_of_the_word_however_loud():
    sound = token((0.5, 0.9, 0.02), noise=3e-4)
    for seconds in (0.1, 0.4, 1.0, 1.4):
        sound[round(seconds * RATE) :][:20] = 1
    assert word_in(sound) == [0.5, 0.9]


def test_a_closure_is_bridged_but_a_pause_is_not():
    assert word_in(token((0.3, 0.6, 0.3), (0.75, 0.85, 0.1))) == [0.3, 0.85]
    assert word_in(token((0.3, 0.6, 0.3), (0.95, 1.05, 0.1))) == [0.3, 0.6]


def test_a_breath_before_the_word_is_passed_over():
    assert word_in(token((0.1, 0.25, 0.04), (0.7, 1.1, 0.3))) == [0.7, 1.1]


def test_a_weak_onset_over_the_low_threshold_is_kept():
    assert word_in(token((0.4, 0.5, 0.012), (0.5, 0.9, 0.3))) == [0.4, 0.9]


def test_padding_with_zeros_is_not_taken_for_the_noise():
    assert word_in(np.pad(token((0.5, 0.9, 0.3), noise=1e-2), (RATE, 0))) == [1.5, 1.9]


def test_a_trimmed_token_is_kept_whole():
    assert word_in(token((0, 0.4, 0.3), seconds=0.4)) == [0, 0.4]


def test_silence_has_no_word_and_no_speech():
    levels = intensity(np.zeros(RATE, np.float32), RATE)
    assert find_word(levels) == (0, 0)
    assert not find_speech(levels).any()


def test_running_speech_keeps_every_loud_stretch():
    kept = find_speech(intensity(token((0.1, 0.3, 0.3), (1.0, 1.3, 0.1)), RATE))
    assert kept[10:30].all() and kept[100:130].all()
    assert kept.sum() <= 56


@given(st.lists(st.floats(-120, 0, width=32), min_size=1, max_size=60))
def test_endpoints_lie_within_any_token(levels):
    start, stop = find_word(np.array(levels, np.float32))
    assert 0 <= start < stop <= len(levels) or (start, stop) == (0, 0)
