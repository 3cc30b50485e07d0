import librosa
import numpy as np
import pytest
import scipy.fft
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st

from workbench.audio.files import read_sound
from workbench.dsp.frames import resample, without_offset
from workbench.study.spectral import LPCC, MFCC, MelBands

RATE, SIZE, STEP = 12500, 320, 125
KEPT = np.arange(20, 80)


@pytest.fixture(scope="module")
def word(shared):
    sound = read_sound(shared / "corpora/words/s01/s01_backward_01.flac")
    return resample(sound.samples, sound.rate, RATE)


def start_of(frame):
    return frame * STEP + 63 - SIZE // 2


def windowed(word):
    return np.array([word[start_of(frame) :][:SIZE] * np.hamming(SIZE) for frame in KEPT])


def test_mfcc_follows_the_equations(word):
    def mel(hz):
        return 2595 * np.log10(1 + hz / 700)

    edges = np.linspace(0, mel(RATE / 2), 22)
    expected = []
    for frame in windowed(word):
        power = np.abs(np.fft.fft(frame, 512)[:257]) ** 2
        m = [
            np.log(power @ np.interp(mel(np.arange(257) * RATE / 512), edges[j : j + 3], [0, 1, 0])) for j in range(20)
        ]
        expected.append(
            [sum(m[j - 1] * np.cos(np.pi * i * (j - 0.5) / 20) for j in range(1, 21)) for i in range(1, 16)]
        )
    np.testing.assert_allclose(MFCC().compute(word, KEPT), expected, atol=5e-3)


def test_mfcc_agrees_with_librosa(word):
    # librosa centres the window in the DFT, and its triangles are straight in hertz where ours are straight in mel.
    powers = librosa.feature.melspectrogram(
        y=word[start_of(KEPT[0]) - (512 - SIZE) // 2 :],
        sr=RATE,
        n_fft=512,
        win_length=SIZE,
        hop_length=STEP,
        window=np.hamming(SIZE),
        center=False,
        n_mels=20,
        htk=True,
        norm=None,
    )
    theirs = librosa.feature.mfcc(S=np.log(powers), n_mfcc=16, norm=None)[1:, : len(KEPT)].T / 2
    ours = MFCC().compute(word, KEPT)
    assert (np.sqrt(np.mean((ours - theirs) ** 2, axis=0)) < 0.05 * theirs.std(axis=0)).all()


def test_lpc_cepstra_are_the_cepstrum_of_the_all_pole_model(word):
    expected = []
    for frame in windowed(word):
        r = np.correlate(frame, frame, "full")[SIZE - 1 :][:15]
        inverse = np.append(1, -scipy.linalg.solve_toeplitz(r[:-1], r[1:]))
        expected.append(-2 * scipy.fft.irfft(np.log(np.abs(scipy.fft.rfft(inverse, 16384))))[1:16])
    np.testing.assert_allclose(LPCC().compute(word, KEPT), expected, atol=5e-3)


def test_deltas_use_the_neighbours_of_kept_frames(word):
    static, kept = MFCC().compute(word, np.arange(100)), np.array([30, 31, 50])
    slopes = librosa.feature.delta(static, width=5, axis=0)
    expected = np.hstack([static - static[kept].mean(axis=0), slopes, librosa.feature.delta(slopes, width=5, axis=0)])
    np.testing.assert_allclose(MFCC(deltas=2, subtract_mean=True).compute(word, kept), expected[kept], atol=1e-3)


@pytest.mark.parametrize("features", [MFCC(), LPCC(), MelBands()])
def test_gain_and_offset_change_nothing(word, features):
    np.testing.assert_allclose(features.extract(word / 4 + 0.2, RATE), features.extract(word, RATE), atol=0.02)


def test_the_users_endpoints_replace_the_detected_ones(word):
    features = MFCC(speech="word")
    np.testing.assert_array_equal(
        features.extract(word, RATE, (0.2, 0.8)), features.compute(without_offset(word), KEPT)
    )


def test_groups_of_bands_cover_the_filters_and_are_named_in_hertz():
    names, edges = MelBands(filters=10, group=4, rate=8000).parts()
    assert edges.tolist() == [0, 4, 8, 10]
    assert names[0].split("–")[1] == names[1].split("–")[0] and 3000 < int(names[-1].split("–")[1]) < 4000


@given(
    st.sampled_from([MFCC(), MFCC(deltas=2, speech="loud"), LPCC(), MelBands()]),
    st.integers(1, 3000),
    st.sampled_from([8000, 11025, 44100]),
    st.sampled_from([0, 1e-9, 1]),
    st.none() | st.tuples(st.floats(-1, 2), st.floats(-1, 2)),
)
def test_any_sound_gives_finite_frames(features, length, rate, level, endpoints):
    sound = (level * np.random.default_rng(length).uniform(-1, 1, length)).astype(np.float32)
    frames = features.fitted(rate, True).extract(sound, rate, endpoints)
    assert len(frames) and frames.shape[1] == len(features.names()) and np.isfinite(frames).all()


@given(
    st.sampled_from(
        [MFCC(), MFCC(deltas=2, rate=11025, window_ms=5, pre_emphasis=0.9), LPCC(), MelBands(speech="loud")]
    ),
    st.lists(st.integers(1, 4000) | st.just(120_000), min_size=2, max_size=5),
)
def test_a_token_gives_the_same_bits_in_any_company(features, lengths):
    tokens = [(np.random.default_rng(n).uniform(-1, 1, n).astype(np.float32), 16000, None) for n in lengths]
    np.testing.assert_equal(features.extract_many(tokens), [features.extract(*token) for token in tokens])
