import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.audio.files import read_sound
from workbench.corpus.room import check_room
from workbench.corpus.takes import check_take, silence_since_speech
from workbench.dsp.synthesis import vowel

RATE = 16_000


def noise(seconds, level_db, seed=0):
    return np.random.default_rng(seed).normal(0, 10 ** (level_db / 20), round(seconds * RATE)).astype(np.float32)


def take(*, peak=0.4, before=0.5, after=0.5, noise_db=-70):
    sound = vowel(120, (500, 1500, 2500, 3500), (60, 90, 120, 150), seconds=0.4, rate=RATE)
    samples = np.pad(sound * peak / np.abs(sound).max(), (round(before * RATE), round(after * RATE)))
    return np.clip(samples + noise(len(samples) / RATE, noise_db), -1, 1).astype(np.float32)


def with_gap(samples, at_s):
    samples[round(at_s * RATE) :][: RATE // 100] = 0
    return samples


@pytest.mark.parametrize("one_word", [True, False])
@pytest.mark.parametrize(
    ("make", "faults"),
    [
        (take, ()),
        (lambda: with_gap(take(), 0.2), ()),  # as a noise gate does
        (lambda: take(peak=3), ("clipped",)),
        (lambda: take(peak=0.01, noise_db=-90), ("too quiet",)),
        (lambda: take(noise_db=-32), ("noisy",)),
        (lambda: with_gap(take(), 0.7), ("drop-out",)),
        (lambda: np.pad(take()[: round(0.7 * RATE)], (0, RATE)), ("drop-out",)),
        (lambda: take()[round(0.6 * RATE) :], ("cut off",)),
        (lambda: take()[: round(0.8 * RATE)], ("cut off",)),
        (lambda: noise(1, -55), ("silent",)),
        (lambda: np.zeros(3, np.float32), ("silent",)),
    ],
)
def test_each_fault_is_found(make, faults, one_word):
    assert check_take(make(), RATE, one_word=one_word).faults == faults


@given(st.floats(0.05, 0.9), st.floats(0.1, 2), st.floats(0.1, 2), st.floats(-90, -62))
def test_the_pause_after_a_word_is_measured(peak, before, after, noise_db):
    samples = take(peak=peak, before=before, after=after, noise_db=noise_db)
    assert silence_since_speech(samples, RATE) == pytest.approx(after, abs=0.06)
    assert check_take(samples, RATE, one_word=True).faults == ()


def test_noise_a_click_and_a_breath_are_not_speech():
    room = noise(2, -60)
    assert silence_since_speech(room, RATE) is None
    assert silence_since_speech(np.concatenate([np.zeros(RATE // 20, np.float32), noise(2, -42)]), RATE) is None
    room[RATE : RATE + 100] = 0.8
    assert silence_since_speech(room, RATE) is None
    room[2000:6000] += noise(0.25, -40)
    assert silence_since_speech(room, RATE, -15) is None


def test_real_words_pass(shared):
    with (shared / "corpora" / "words" / "manifest.csv").open() as manifest:
        paths = [row["path"] for row in csv.DictReader(manifest)][::61]
    for path in paths:
        samples = np.pad(read_sound(shared / "corpora" / "words" / path).samples, RATE // 2) + noise(2, -65)
        assert check_take(samples, RATE, one_word=True).faults == (), path


@given(st.sampled_from([0, 50, 60]), st.integers(1, 4), st.floats(-0.1, 0.1), st.integers(0, 1000))
def test_the_room_check(mains, harmonic, drift, seed):
    hum = 10 ** (-60 / 20) * np.sqrt(2) * np.sin(2 * np.pi * harmonic * (mains + drift) * np.arange(3 * RATE) / RATE)
    room = check_room(noise(3, -60, seed) + 0.01 + (hum if mains else 0), RATE)
    assert room.hum_hz == mains
    assert room.noise_db == pytest.approx(-57 if mains else -60, abs=0.2)
    assert room.hum_db == pytest.approx(-60 if mains else -np.inf, abs=0.5)
