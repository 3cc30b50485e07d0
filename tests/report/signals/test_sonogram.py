import numpy as np
import parselmouth
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from workbench.core.errors import WorkbenchError
from workbench.dsp.spectrogram import Analyser, SpectrogramSettings
from workbench.report.signals.recording import Span

STANDARD = SpectrogramSettings()


def centres(edges, count):
    return edges[0] + (np.arange(count) + 0.5) * (edges[1] - edges[0]) / count


@pytest.fixture(scope="module")
def long_sound():
    """Five minutes of faint noise with a 2 kHz beep of 30 ms."""
    samples = np.random.default_rng(0).normal(0, 1e-3, 300 * 16000).astype(np.float32)
    samples[1_975_300:1_975_780] += 0.5 * np.sin(2 * np.pi * 2000 * np.arange(480) / 16000)
    return samples


@pytest.mark.parametrize(("window_ms", "shape"), [(5, "Gaussian"), (30, "Gaussian"), (10, "Hamming")])
def test_the_spectrogram_is_praats(inspect, shared, window_ms, shape):
    samples, rate = soundfile.read(shared / "samples/voicesauce/hmong_f4_24_d.wav")
    settings = SpectrogramSettings(window_ms=window_ms, shape=shape, emphasis_db=0)
    peer = parselmouth.Sound(samples, rate).to_spectrogram(window_ms / 1000, 5000, 0.002, 20, shape.upper())
    inspection, differences = inspect(samples, rate), []
    analyser = Analyser(settings, rate)
    ours = analyser.levels(inspection.recording.frames(peer.xs()[:, None], analyser.frame_size))
    theirs = 10 * np.log10(peer.values + 1e-30)
    for own, other in zip(ours.T, theirs.T, strict=True):
        differences.append(np.interp(peer.ys(), analyser.hz, own) - other)
    # Praat's spectrogram, unlike its spectrum, is not divided by the bandwidth.
    differences = np.array(differences).T[theirs > theirs.max() - 70] + 10 * np.log10(rate / 2)
    assert np.median(abs(differences)) < (0.05 if shape == "Gaussian" else 0.4)


def test_pre_emphasis_adds_6_db_for_each_octave_over_1_khz(inspect):
    inspection = inspect(np.random.default_rng(0).normal(0, 0.1, 80000))
    image = inspection.sonogram.image(STANDARD, inspection.whole, 600)
    means = 10 * np.log10((10 ** (image.values / 10)).mean(axis=1))
    found = np.interp([500, 1000, 4000], centres(image.y, len(means)), means)
    assert found == pytest.approx(10 * np.log10(0.01 / 8000) + np.array([-6, 0, 12]), abs=0.4)
    assert image.limits == pytest.approx((image.values.max() - 70, image.values.max()))


@pytest.mark.parametrize("span", [Span(0, 300), Span(100, 140), Span(123, 125), Span(123.45, 123.5)])
def test_a_beep_shows_in_its_place_at_every_zoom(inspect, long_sound, span):
    inspection = inspect(long_sound)
    inspection.recording.scan()
    image = inspection.sonogram.image(STANDARD, span, 600)
    row, column = np.unravel_index(image.values.argmax(), image.values.shape)
    reach = 0.015 + span.seconds / 600
    assert centres(image.y, image.values.shape[0])[row] == pytest.approx(2000, abs=40)
    assert centres(image.x, image.values.shape[1])[column] == pytest.approx(123.471, abs=reach)
    assert image.values.shape[1] <= 1204
    times, values = inspection.recording.waveform(span, 600)
    assert values.max() == long_sound.max()
    assert times[values.argmax()] == pytest.approx(123.471, abs=reach)


def test_only_what_comes_into_view_is_read(inspect, long_sound):
    inspection = inspect(long_sound)
    before = inspection.sonogram.image(STANDARD, Span(10, 12), 512)
    assert sum(inspection.reads) < 3.1 * 16000
    inspection.reads.clear()
    after = inspection.sonogram.image(STANDARD, Span(10.5, 12.5), 512)
    assert sum(inspection.reads) < 0.6 * 16000
    assert np.array_equal(before.values[:, 128:], after.values[:, :-128])


def test_frames_read_one_by_one_are_the_samples(inspect, long_sound):
    frames = inspect(long_sound).recording.frames(np.array([[0.0], [100.0], [300.0]]), 8)[:, 0]
    assert np.array_equal(frames[1], long_sound[1_599_996:1_600_004])
    assert np.array_equal(frames[[0, 2]], [[0] * 4 + [*long_sound[:4]], [*long_sound[-4:]] + [0] * 4])


@given(st.integers(-30, 40), st.integers(0, 60))
def test_a_recording_has_silence_around_it(inspect, start, count):
    expected = [n + 1 if 0 <= n < 10 else 0 for n in range(start, start + count)]
    assert inspect(np.arange(1, 11)).recording.read(start, start + count).tolist() == expected


@given(
    st.sampled_from([2000, 8000, 44100, 192000]),
    st.floats(0, 20000),
    st.floats(101, 50000),
    st.floats(1, 200),
    st.sampled_from(["Gaussian", "Hann"]),
)
def test_any_settings_give_a_finite_image_of_the_band(inspect, rate, low, width, window_ms, shape):
    settings = SpectrogramSettings(low_hz=low, high_hz=low + width, window_ms=window_ms, shape=shape)
    inspection = inspect(np.sin(np.arange(300)), rate)
    image = inspection.sonogram.image(settings, inspection.whole, 40)
    low, high = settings.band(rate)
    assert np.isfinite(image.values).all()
    assert image.y[0] <= low < high <= image.y[1] + 0.002 * (high - low)


def test_an_empty_range_is_refused():
    with pytest.raises(WorkbenchError, match="100 Hz at least"):
        SpectrogramSettings(low_hz=5000)
