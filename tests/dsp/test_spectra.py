import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, signal

from workbench.dsp import spectra
from workbench.dsp.synthesis import vowel

RATE = 16000
VOWELS = [(280, 2250, 2900, 3700), (700, 1220, 2600, 3500), (450, 900, 2400, 3400), (530, 1840, 2480, 3600)]


def frame_of(formants=VOWELS[1], f0=110, rate=RATE, seconds=0.0256):
    return vowel(f0, formants, rate=rate)[rate // 5 :][: round(seconds * rate)]


@pytest.mark.parametrize("shape", ["Gaussian", "Hamming", "Hann", "rectangular"])
def test_the_mean_spectrum_is_welchs(shape):
    frames = vowel()[:4000].reshape(10, 400)
    hz, power = spectra.mean_spectrum(frames, RATE, shape)
    window = spectra.taper(shape, 400).astype(float)
    peer_hz, peer = signal.welch(frames.ravel(), RATE, window, noverlap=0, nfft=2 * len(hz) - 2, detrend=False)
    assert hz == pytest.approx(peer_hz)
    assert power[1:-1] == pytest.approx(peer[1:-1], rel=1e-2, abs=1e-9 * float(peer.max()))


@pytest.mark.parametrize("shape", ["Hamming", "Hann"])
def test_tapers_are_scipys_at_the_middles_of_the_samples(shape):
    assert spectra.taper(shape, 200) == pytest.approx(signal.get_window(shape.lower(), 400)[1::2], abs=1e-6)


def test_levels_are_praats_less_94_db():
    frame = frame_of(seconds=0.064)
    ours = spectra.mean_spectrum(frame[None], RATE, "rectangular")
    peer = parselmouth.praat.call(parselmouth.Sound(frame, RATE).to_spectrum(), "To Ltas (1-to-1)")
    levels = parselmouth.praat.call(peer, "To Matrix").values[0]
    assert ours.db[::2][1:300] + 93.98 == pytest.approx(levels[1:300], abs=0.05)


@pytest.mark.parametrize("order", [2, 12, 24])
def test_the_envelope_is_that_of_the_normal_equations(order):
    frame = frame_of(rate=10000) + np.random.default_rng(0).normal(0, 1e-3, 256).astype(np.float32)
    spectrum = spectra.mean_spectrum(frame[None], 10000)
    envelope, _ = spectra.lpc_envelope(spectrum, order, emphasis=False)
    window = spectra.taper("Hamming", 256).astype(float)
    r = signal.correlate(frame * window, frame * window)[255:]
    a = np.append(1, -linalg.solve_toeplitz(r[:order], r[1 : order + 1]))
    response = signal.freqz(1, a, envelope.hz, fs=10000)[1]
    peer = (a @ r[: order + 1]) * abs(response) ** 2 * 2 / (10000 * window @ window)
    assert envelope.db == pytest.approx(spectra.to_db(peer), abs=0.02)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
@pytest.mark.parametrize("formants", VOWELS)
def test_the_peaks_are_the_resonances_of_a_synthetic_vowel(formants, rate):
    spectrum = spectra.mean_spectrum(frame_of(formants, rate=rate)[None], rate).up_to(5000)
    envelope, peaks = spectra.lpc_envelope(spectrum, spectra.usual_order(spectrum.hz[-1]))
    assert envelope.hz[peaks][:3] == pytest.approx(formants[:3], abs=45)
    assert spectra.to_db(envelope.power.mean()) == pytest.approx(spectra.to_db(spectrum.power.mean()), abs=2)


def test_harmonics_have_their_frequencies_and_levels():
    time = np.arange(800) / RATE
    frame = sum(gain * np.sin(2 * np.pi * 150 * k * time) for k, gain in enumerate([0.4, 0.1, 0.2], 1))
    spectrum = spectra.mean_spectrum(frame[None].astype(np.float32), RATE)
    places = spectra.harmonics(spectrum, 154, 3)
    assert spectrum.hz[places] == pytest.approx([150, 300, 450], abs=6)
    assert -np.diff(spectrum.db[places]) == pytest.approx([12.04, -6.02], abs=0.3)


@pytest.mark.parametrize("f0", [90, 140, 250])
def test_the_cepstrum_peaks_at_the_period(f0):
    spectrum = spectra.mean_spectrum(frame_of(f0=f0, seconds=0.05)[None], RATE).up_to(5000)
    quefrencies, values = spectra.cepstrum(spectrum)
    assert 1 / quefrencies[np.argmax(values * (quefrencies > 0.002))] == pytest.approx(f0, rel=0.03)


@given(st.integers(2, 600), st.integers(1, 100), st.sampled_from([0, 1e-30, 1e-6, 1]), st.floats(0, np.pi))
def test_tones_and_silence_give_finite_levels(size, order, gain, turn):
    spectrum = spectra.mean_spectrum((gain * np.cos(turn * np.arange(size)))[None].astype(np.float32), 8000)
    for values in (spectrum.db, spectra.lpc_envelope(spectrum, order)[0].db, spectra.cepstrum(spectrum)[1]):
        assert np.isfinite(values).all()
