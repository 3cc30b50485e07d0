import numpy as np
import pytest
from msgspec.structs import replace

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.tokens import Interval, Tier, Token
from workbench.dsp.synthesis import BREATHY, MODAL, vowel
from workbench.dsp.tracks import measure
from workbench.report.charts import Image, Line, Notes
from workbench.report.signals.boundaries import cut_from, file_tiers
from workbench.report.signals.comparison import COMPARISONS, Comparison, groups_of
from workbench.report.signals.display import PARTS, VOICE_QUALITY, Display
from workbench.report.signals.lanes import Timeline, signal_chart
from workbench.report.signals.readings import reading_at, tracks_table, values_at
from workbench.report.signals.recording import Span
from workbench.report.signals.slices import SLICES, Slice

EVERYTHING = Display(shown=frozenset({*PARTS, *VOICE_QUALITY}), curves=frozenset({1, 2}))
TONE = 0.5 * np.sin(2 * np.pi * 1000 * np.arange(8000) / 16000)
ODD_SOUNDS = {
    "digital silence": (np.zeros(8000), 16000),
    "a pure tone": (TONE, 16000),
    "shorter than a frame": (TONE[:40], 16000),
    "one sample": ([0.5], 44100),
    "8 kHz": (vowel(rate=8000), 8000),
    "4 kHz": (vowel(rate=4000), 4000),
    "not numbers": (np.where(np.arange(8000) % 999, TONE, np.nan), 16000),
}


def word(f0=120, formants=(700, 1220, 2600, 3500), **options):
    """A vowel from 0.3 to 0.8 s in faint noise."""
    samples = np.pad(vowel(f0, formants, **options), 4800)
    return samples + np.random.default_rng(0).normal(0, 1e-4, len(samples)).astype(np.float32)


def lanes_of(inspection, display=EVERYTHING, span=None):
    span = span or inspection.whole
    inspection.prepare(display, span, Progress())
    return {lane.name: lane for lane in Timeline(inspection, display, span, 600).lanes()}


def layers(chart, kind):
    return [layer for panel in chart.panels for layer in panel.layers if isinstance(layer, kind)]


@pytest.mark.parametrize("name", ODD_SOUNDS)
def test_odd_sounds_give_finite_pictures_on_proper_axes(inspect, name):
    inspection = inspect(*ODD_SOUNDS[name])
    lanes, whole = lanes_of(inspection), inspection.whole
    places = [whole, Span(0, 0), Span(whole.end, whole.end), Span(whole.centre, whole.centre + 1e-5)]
    charts = [describe(Slice(inspection, EVERYTHING, place)) for describe in SLICES.values() for place in places]
    comparison = Comparison([inspection.token] * 2, "token", lambda _: inspection, EVERYTHING)
    charts += [describe(comparison).chart for name, (describe, _) in COMPARISONS.items() if name != "Periodicity"]
    assert all(np.isfinite(line.y).all() for chart in charts for line in layers(chart, Line))
    assert np.isfinite(lanes["waveform"].panel.layers[0].y).all()
    for chart in [*charts, signal_chart(inspection, list(lanes.values()))]:
        assert all(np.isfinite(image.values).all() for image in layers(chart, Image))
        for low, high in (axis.limits for panel in chart.panels for axis in (panel.x, panel.y)):
            assert -np.inf < low < high < np.inf
    assert "nan" not in str(values_at(inspection, EVERYTHING, whole))


def test_silence_is_blank_and_has_no_peaks(inspect):
    inspection = inspect(np.zeros(8000))
    image = lanes_of(inspection)["spectrogram"].panel.layers[0]
    assert (image.values <= image.limits[0] + 1e-3).all()
    for describe in SLICES.values():
        assert not any(notes.texts for notes in layers(describe(Slice(inspection, EVERYTHING, Span(0.2, 0.2))), Notes))


def test_a_tone_is_read_at_its_frequency_and_level(inspect):
    inspection = inspect(TONE)
    chart = Slice(inspection, EVERYTHING, Span(0.1, 0.4)).spectrum()
    dft = layers(chart, Line)[0]
    assert dft.x[dft.y.argmax()] == pytest.approx(1000, abs=2)
    assert np.trapezoid(10 ** (dft.y / 10), dft.x) == pytest.approx(0.125, rel=0.01)
    mel = layers(Slice(inspection, EVERYTHING, Span(0.1, 0.4)).mel_outputs(), Line)[0]
    assert mel.y.argmax() == abs(mel.x - 1000).argmin()


def test_the_level_under_the_pointer_is_without_pre_emphasis(inspect):
    inspection, flat = inspect(word()), replace(EVERYTHING, spectrogram=replace(EVERYTHING.spectrogram, emphasis_db=0))
    texts = [reading_at(inspection, d, lanes_of(inspection, d)["spectrogram"], 0.5, 2600) for d in (EVERYTHING, flat)]
    assert texts[0].startswith("0.5000 s    2600 Hz")
    assert float(texts[0].split()[4]) == pytest.approx(float(texts[1].split()[4]), abs=0.15)


def test_an_8_khz_sound_ends_at_4_khz(inspect):
    assert lanes_of(inspect(vowel(rate=8000), 8000))["spectrogram"].panel.y.limits == (0, 4000)


@pytest.mark.parametrize("offset", [0, 0.1])
def test_the_tracks_are_the_trackers_and_the_studys(inspect, offset):
    inspection = inspect(samples := word() + np.float32(offset), word="a")
    lanes = lanes_of(inspection)
    assert inspection.endpoints == pytest.approx((0.3, 0.8), abs=0.03)
    shown = lanes["mfcc"].panel.layers[0].values.T[inspection.speech]
    assert shown == pytest.approx(inspection.features.speech.extract(samples, 16000), abs=1e-3)
    pitch = lanes["spectrogram"].overlay.layers[0].y
    assert np.array_equal(pitch, measure(samples, 16000, ["f0_hz"])["f0_hz"], equal_nan=True)
    assert float(dict(values_at(inspection, EVERYTHING, Span(0.4, 0.7)))["f0_hz"][:-3]) == pytest.approx(120, abs=1)
    table = tracks_table(inspection, Display(), Span(0.5, 0.6), Progress())
    assert [row[0] for row in table.rows] == pytest.approx(0.505 + 0.01 * np.arange(10))
    assert table.rows[0][table.header.index("f2_hz")] == pytest.approx(1220, abs=50)


def test_a_long_tokens_tracks_join_up_across_pieces(inspect):
    samples = np.tile(word(rate=22050), 70)[: 65 * 22050 + 77]
    inspection, span = inspect(samples, 22050), Span(38, 42)
    lanes_of(inspection, Display(), span)
    times, values = inspection.track("mfcc", Display().tracks, span)
    expected = replace(inspection.features.mfcc, speech="word").extract(samples, 22050, (0, 65))
    differences = abs(values - expected[(times / 0.01).astype(int)])
    assert np.percentile(differences, 95) < 0.01
    assert differences.max() < 1  # rounding may move a frame by one sample
    assert lanes_of(inspection, Display(), Span(64, inspection.whole.end))["mfcc"].panel.layers[0].x[1] == 65
    with pytest.raises(WorkbenchError, match="Zoom in"):
        tracks_table(inspection, Display(), inspection.whole, Progress())


def test_marked_harmonics_tell_breathy_from_modal(inspect):
    charts = [Slice(inspect(word(phonation=p)), EVERYTHING, Span(0.5, 0.6)).harmonics() for p in (MODAL, BREATHY)]
    modal, breathy = (layers(chart, Notes)[0] for chart in charts)
    assert list(modal.texts[:2]) == ["H1", "H2"]
    assert modal.x[:4] == pytest.approx([120, 240, 360, 480], abs=8)
    assert breathy.y[0] - breathy.y[1] > modal.y[0] - modal.y[1] + 3


def test_tier_labels_are_cut_to_their_room(inspect):
    tier = Tier("words", (Interval(0, 0.1, "a very long label"), Interval(0.1, 0.1001, "x"), Interval(0.2, 1, "b\nc")))
    assert lanes_of(inspect(word(), tiers=(tier,)))["tier"].panel.layers[1].texts == ["a very …", "b c"]


@pytest.fixture
def compare(inspect):
    sounds = [word(), 0.1 * word(), word(formants=(300, 2250, 2900, 3700), seconds=0.8)]
    found = {n: inspect(s, speaker="aab"[n], word="w", id=n) for n, s in enumerate(sounds)}
    tokens = [inspection.token for inspection in found.values()]
    return lambda by="token", **options: Comparison(tokens, by, lambda token: found[token.id], Display(), **options)


def test_spectrograms_side_by_side_have_equal_scales(compare):
    chart = compare().spectrograms().chart
    assert len({(panel.x, panel.y, panel.layers[0].limits) for panel in chart.panels}) == 1
    assert chart.panels[0].x.limits == (0, 1.4)
    loud, quiet, _ = layers(compare(match_levels=True).spectrograms().chart, Image)
    assert loud.limits[1] - quiet.limits[1] == pytest.approx(20, abs=0.1)


def test_overlaid_spectra_keep_their_levels_unless_matched(compare):
    loud, quiet, _ = layers(compare().spectra_overlaid().chart, Line)
    assert loud.y - quiet.y == pytest.approx(20, abs=0.1)
    a, b = layers(compare("speaker").spectra_overlaid().chart, Line)
    assert (a.label, b.label) == ("a", "b")
    assert a.y == pytest.approx(loud.y - 10, abs=0.1)
    loud, quiet, _ = layers(compare(match_levels=True).envelopes_overlaid().chart, Line)
    assert loud.y == pytest.approx(quiet.y, abs=0.1)


def test_a_comparison_has_pages(compare):
    chart, tokens = compare(page=1, per_page=2).spectra_side_by_side()
    assert chart.title.endswith("tokens 3–3 of 3 (word w)")
    assert [token.id for token in tokens] == [2]
    assert float(layers(chart, Notes)[0].texts[1]) == pytest.approx(2250, abs=50)


def test_groups_come_in_natural_order():
    tokens = [Token(speaker="a", rate=1, session=name, id=n) for n, name in enumerate(["10", "2", "10"])]
    assert [(name, len(own)) for name, own in groups_of(tokens, "session")] == [("session 2", 1), ("session 10", 2)]
    assert len({name for name, _ in groups_of(tokens, "token")}) == 3


def test_a_part_takes_its_word_and_place_from_the_whole():
    tier = Tier("words", (Interval(0, 1, "one"), Interval(1, 2, "two")))
    whole = Token(speaker="a", rate=100, length=200, source="f", start_s=5, tiers=(tier,), endpoints=(0, 2), id=3)
    part = replace(cut_from(whole, Span(1, 2)), length=100)
    assert (part.word, part.start_s, part.endpoints) == ("two", 6, None)
    assert part.tiers == (Tier("words", (Interval(0, 1, "two"),)),)
    tiers = file_tiers("f", [part, whole, replace(whole, source="g")])
    assert [tier.intervals for tier in tiers] == [(Interval(5, 7, "a"),), (Interval(6, 7, "two"),)]
