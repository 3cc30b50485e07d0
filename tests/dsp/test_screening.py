import numpy as np
import pytest

from tests.corpora import spoken
from workbench.audio.files import read_sound
from workbench.dsp import degrading
from workbench.dsp.frames import resample
from workbench.dsp.screening import band_edge, lack_of_speech

RATE = 16000
TIMES = np.arange(2 * RATE) / RATE
WHITE = np.random.default_rng(0).normal(0, 0.1, len(TIMES)).astype(np.float32)
BROWN = np.cumsum(WHITE) / 50
GATE = np.sin(2 * np.pi * 3 * TIMES) > 0
TONE = 0.3 * np.sin(2 * np.pi * 220 * TIMES)
NOT_SPEECH = {
    "zeros": (0 * WHITE, "silent"),
    "offset": (0 * WHITE + 0.2, "silent"),
    "hiss": (WHITE, "no voice"),
    "rumble": (BROWN, "no voice"),
    "bursts": (WHITE * (GATE + 0.01), "no voice"),
    "tone": (TONE, "tone"),
    "beeps": (TONE * GATE + WHITE / 30, "tone"),
    "hum": (sum(np.sin(2 * np.pi * 60 * n * TIMES) / (9 * n) for n in range(1, 9)) + WHITE / 20, "hum"),
    "siren": (0.3 * np.sin(2 * np.pi * (150 + 100 * TIMES) * TIMES) * (GATE + 0.1), "tone"),
}


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_what_is_not_speech_is_told_why(name):
    samples, cause = NOT_SPEECH[name]
    assert cause in lack_of_speech(samples.astype(np.float32), RATE)


def test_real_speech_passes_even_when_quiet_or_noisy(shared):
    for corpus, ending in (("words", "flac"), ("sentences", "wav"), ("books", "mp3")):
        paths = sorted((shared / "corpora" / corpus).glob(f"*/*.{ending}"))
        for sound in map(read_sound, paths[:: len(paths) // 12]):
            noisy = degrading.with_noise(sound.samples, sound.rate, 15, np.random.default_rng(0))
            assert [lack_of_speech(x, sound.rate) for x in (sound.samples, sound.samples / 30, noisy)] == [""] * 3


def test_the_band_of_resampled_sound_is_found():
    samples = spoken()[0][1]
    assert band_edge(samples, RATE) == 8000
    assert band_edge(resample(resample(samples, RATE, 8000), 8000, 44100), 44100) == pytest.approx(4000, abs=300)


def test_a_voices_own_cliff_is_not_a_band_edge(shared):
    sound = read_sound(shared / "corpora" / "words" / "s02" / "s02_yes_07.flac")
    assert band_edge(resample(sound.samples, sound.rate, 48000), 48000) > 7000


@pytest.mark.parametrize(("hz", "db"), [(100, -50), (1000, 0), (3300, 0), (5000, -50)])
def test_the_telephone_passes_its_band_alone(hz, db):
    tone = (np.sin(2 * np.pi * hz * TIMES) * np.hanning(len(TIMES))).astype(np.float32)
    gain = degrading.through(tone, RATE, degrading.TELEPHONE).std() / tone.std()
    assert 20 * np.log10(gain) == pytest.approx(db, abs=0.5)


def test_noise_is_set_against_the_speech_and_not_the_pauses():
    samples = np.pad(TONE, 4 * RATE).astype(np.float32)
    noise = degrading.with_noise(samples, RATE, 20, np.random.default_rng(0)) - samples
    assert 20 * np.log10(TONE.std() / noise.std()) == pytest.approx(20, abs=0.3)
