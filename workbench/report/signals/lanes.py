"""One token along time: the waveform, spectrogram, tracks and tiers, each in a lane of its own."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.corpus.tokens import Interval, Tier
from workbench.dsp.analysis import WIDE_RATE
from workbench.dsp.frames import STEP_S
from workbench.dsp.measures import ENERGIES, FORMANTS, MEASURES
from workbench.dsp.periodicity import channel_centres
from workbench.report.charts import Axis, Chart, Image, Layer, Line, Notes, Panel, Points
from workbench.report.signals.display import VOICE_QUALITY, Display
from workbench.report.signals.inspection import Inspection, Track
from workbench.report.signals.recording import Span, token_name

TIME = "Time (s)"
PITCH_COLOUR, INTENSITY_COLOUR, SPEECH_COLOUR, FORMANT_COLOUR = 0, 1, 2, 5
_PIXELS_PER_CHARACTER = 7
_FORMANT_RANGE_DB = 30.0  # under the strongest frame in view, as in Praat
_NO_TRACK = Track(np.empty(0), np.empty(0))


@dataclass(frozen=True)
class Lane:
    name: str
    panel: Panel
    overlay: Panel | None = None  # drawn over it on screen, with its axis on the right
    tier: Tier | None = None


def measure_label(name: str) -> str:
    label, unit, _ = MEASURES[name]
    return f"{label} ({unit})" if unit else label


def intervals_in(tier: Tier, span: Span) -> Sequence[Interval]:
    first = bisect_left(tier.intervals, span.start, key=lambda item: item.end)
    return tier.intervals[first : bisect_right(tier.intervals, span.end, key=lambda item: item.start)]


def _limits(*tracks: Floats) -> tuple[float, float]:
    values = np.concatenate([track.ravel() for track in tracks])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    margin = 0.1 * (high - low) or 0.5
    return low - margin, high + margin


def _highest(values: Floats, otherwise: float) -> float:
    return float(values[np.isfinite(values)].max(initial=otherwise))


def _upright(times: Sequence[float], low: float, high: float) -> tuple[Floats, Floats]:
    return np.repeat(np.array(times, float), 3), np.tile([low, high, np.nan], len(times))


def _cells(track: Track, limit: float, first_row: int) -> Image:
    x = (float(track.times[0] - STEP_S / 2), float(track.times[-1] + STEP_S / 2))
    y = (first_row - 0.5, first_row + track.values.shape[1] - 0.5)
    return Image(track.values.T, x, y, (-limit, limit), "diverging")


@dataclass(frozen=True)
class Timeline:
    """Describes `span` for a width of `pixels`, from the tracks that are ready."""

    inspection: Inspection
    display: Display
    span: Span
    pixels: int

    def lanes(self) -> list[Lane]:
        return list(self._lanes())

    def _lanes(self) -> Iterator[Lane]:
        shown = self.display.shown
        yield self.waveform()
        if shown & {"spectrogram", "pitch", "formants"}:
            yield self.spectrogram()
        if "tiers" in shown:
            yield from map(self.tier, self.inspection.token.tiers)
        if "map" in shown:
            yield self.periodicity()
        if "energies" in shown:
            yield self.energies()
        yield from (self.measure(name) for name in VOICE_QUALITY if name in shown)
        if "mfcc" in shown:
            yield self.mfcc_map()
        if self.display.curves:
            yield self.mfcc_curves()

    def _track(self, name: str) -> Track:
        return self.inspection.track(name, self.display.tracks, self.span) or _NO_TRACK

    def _panel(self, layers: Sequence[Layer], y: Axis, height: float = 1.0) -> Panel:
        return Panel(layers, Axis(TIME, self.span), y, height=height)

    def waveform(self) -> Lane:
        times, values = self.inspection.recording.waveform(self.span, self.pixels)
        peak = 1.05 * float(np.abs(values).max(initial=0)) or 1.0
        line = Line(times, values, colour=None, faint=True, markers=8 * len(times) < self.pixels)
        overlay = None
        if "intensity" in self.display.shown:
            track = self._track("intensity_db")
            top = 10 * np.ceil(_highest(track.values, -70) / 10 + 0.1) if len(track.values) else 0.0
            axis = Axis(measure_label("intensity_db"), (top - 60, top))
            overlay = self._panel([Line(*track, colour=INTENSITY_COLOUR)], axis)
        return Lane("waveform", self._panel([line], Axis("Amplitude", (-peak, peak)), 1.2), overlay)

    def spectrogram(self) -> Lane:
        display, overlay = self.display, None
        layers: list[Layer] = []
        if "spectrogram" in display.shown:
            sonogram = self.inspection.sonogram
            layers.append(sonogram.image(display.spectrogram, self.span, self.pixels, colour=display.colour))
        if "formants" in display.shown:
            times, levels = self._track("intensity_db")
            loud = levels > _highest(levels, -120) - _FORMANT_RANGE_DB
            size = float(np.clip(0.8 * self.pixels * STEP_S / self.span.seconds, 2, 4))
            for track in map(self._track, FORMANTS):
                if len(track.times) == len(times):
                    layers.append(Points(times[loud], track.values[loud], colour=FORMANT_COLOUR, size=size))
        if "pitch" in display.shown:
            track = self._track("f0_hz")
            limits = (display.tracks.pitch_floor_hz, 100 * np.ceil(_highest(track.values, 250) / 90))
            axis = Axis(measure_label("f0_hz"), (limits[0], max(limits[1], limits[0] + 100)))
            overlay = self._panel([Line(*track, colour=PITCH_COLOUR)], axis)
        band = display.spectrogram.band(self.inspection.recording.rate)
        return Lane("spectrogram", self._panel(layers, Axis("Frequency (Hz)", band), 3.0), overlay)

    def tier(self, tier: Tier) -> Lane:
        start, end = self.span
        items = intervals_in(tier, self.span)
        items = items[:: 1 + len(items) // (4 * self.pixels)]  # too many to tell apart
        seconds_per_pixel = self.span.seconds / self.pixels
        edges = {edge // seconds_per_pixel: edge for item in items for edge in (item.start, item.end)}
        middles, texts = [], []
        for item in items:
            left, right = max(start, item.start), min(end, item.end)
            room = self.span.seconds / len(items) if tier.points else right - left
            fitting = round(room / seconds_per_pixel / _PIXELS_PER_CHARACTER)
            if fitting and (text := " ".join(item.text.split())):
                middles.append((left + right) / 2)
                texts.append(text if len(text) <= fitting else text[: fitting - 1] + "…")
        layers: list[Layer] = [
            Line(*_upright(list(edges.values()), 0.8 if tier.points else 0, 1), colour=PITCH_COLOUR),
            Notes(np.array(middles), np.full(len(middles), 0.5), texts, (0.5, 0.5)),
        ]
        return Lane("tier", self._panel(layers, Axis("", (0, 1), [(0.5, tier.name)]), 0.3), tier=tier)

    def periodicity(self) -> Lane:
        """Blue is periodic, orange aperiodic and white silent. The rows are the channels of the filter bank."""
        track, centres = self._track("map"), channel_centres(min(self.inspection.recording.rate, WIDE_RATE) / 2)
        rows = np.arange(len(centres))
        ticks = [(float(np.interp(hz, centres, rows)), str(hz)) for hz in (300, 1000, 3000)]
        axis = Axis("Periodicity (Hz)", (-0.5, len(centres) - 0.5), ticks)
        return Lane("map", self._panel([_cells(track, 1.2, 0)] if len(track.times) else [], axis, 1.3))

    def energies(self) -> Lane:
        lines = [Line(*self._track(name), MEASURES[name].label, colour) for colour, name in enumerate(ENERGIES)]
        return Lane("energies", self._panel(lines, Axis("Energy (dB)", (-52, 15))))

    def measure(self, name: str) -> Lane:
        track = self._track(name)
        return Lane(name, self._panel([Line(*track)], Axis(measure_label(name), _limits(track.values))))

    def mfcc_map(self) -> Lane:
        track, count = self._track("mfcc"), self.inspection.features.mfcc.coefficients
        layers = [_cells(track, max(1.0, float(np.percentile(abs(track.values), 96))), 1)] if len(track.times) else []
        ticks = [(number, f"c{number}") for number in (1, *range(5, count + 1, 5))]
        return Lane("mfcc", self._panel(layers, Axis("MFCC", (0.5, count + 0.5), ticks)))

    def mfcc_curves(self) -> Lane:
        times, values = self._track("mfcc")
        numbers = [number for number in sorted(self.display.curves) if len(times) and number <= values.shape[1]]
        lines = [Line(times, values[:, number - 1], f"c{number}", number - 1) for number in numbers]
        return Lane("curves", self._panel(lines, Axis("MFCC", _limits(times[:0], *(line.y for line in lines)))))


def signal_chart(inspection: Inspection, lanes: Sequence[Lane]) -> Chart:
    """With the endpoints drawn in, and each overlay in a panel of its own."""
    panels = [panel for lane in lanes for panel in (lane.panel, lane.overlay) if panel]
    if (endpoints := inspection.endpoints) and (limits := panels[0].y.limits):
        marks = Line(*_upright(endpoints, *limits), "Endpoints", SPEECH_COLOUR)
        panels[0] = replace(panels[0], layers=[*panels[0].layers, marks])
    bare = [replace(panel, x=Axis("", panel.x.limits, ())) for panel in panels[:-1]] + panels[-1:]
    height = min(60.0, 2 + 2.2 * sum(panel.height for panel in panels))
    return Chart("signal", token_name(inspection.token), bare, size_cm=(16.0, height))
