"""A token at the cursor or over the selection: its spectrum, harmonics, mel filter outputs and cepstrum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.dsp import spectra
from workbench.dsp.cepstra import mel_edges
from workbench.dsp.frames import STEP_S
from workbench.dsp.spectra import Spectrum
from workbench.report.charts import Axis, Chart, Layer, Line, Notes, Panel, Points
from workbench.report.palette import GREY
from workbench.report.signals.display import Display
from workbench.report.signals.inspection import LONGEST_TRACKED_S, Inspection
from workbench.report.signals.lanes import FORMANT_COLOUR
from workbench.report.signals.recording import Span, token_name

FREQUENCY, LEVEL = "Frequency (Hz)", "Level (dB/Hz)"
_LONGEST_WINDOW_S = 1.0
_MOST_FRAMES = 1500  # in a mean; of more, an even sample is taken
_MOST_SAMPLES = 1 << 21
_HARMONICS, _PERIODS = 8, 6
_CEPSTRUM_WINDOW_S, _LONGEST_QUEFRENCY_S = 0.05, 0.02


def _thinned(times: Floats, most: int) -> Floats:
    return times if len(times) <= most else times[np.linspace(0, len(times) - 1, most).astype(int)]


def _mean_spectrum(inspection: Inspection, times: Floats, window_s: float) -> Spectrum:
    recording = inspection.recording
    size = max(2, round(window_s * recording.rate))
    times = _thinned(times, max(1, min(_MOST_FRAMES, _MOST_SAMPLES // size)))
    return spectra.mean_spectrum(recording.frames(times[:, None], size)[:, 0], recording.rate)


def _centres(span: Span, window_s: float) -> Floats:
    """Of windows that fill the span, overlapping by half or more; or of the one window around it."""
    slack = max(0.0, span.seconds - window_s)
    return span.centre + np.linspace(-slack / 2, slack / 2, 1 + int(np.ceil(2 * slack / window_s)))


def speech_spectrum(inspection: Inspection, window_s: float) -> Spectrum:
    """The long-time spectrum of the frames that the study keeps."""
    inspection.find_speech()
    frames, span = inspection.speech, inspection.endpoints or inspection.whole
    return _mean_spectrum(inspection, _centres(span, window_s) if frames is None else (frames + 0.5) * STEP_S, window_s)


def level_axis(strongest_db: float, display: Display) -> Axis:
    top = 10 * np.ceil(max(strongest_db, spectra.FLOOR_DB + 60) / 10 + 0.7)
    return Axis(LEVEL, (top - display.spectrogram.range_db - 10, top))


def envelope_of(spectrum: Spectrum, display: Display) -> tuple[Spectrum, Floats]:
    """With the frequencies of its peaks."""
    envelope, peaks = spectra.lpc_envelope(spectrum, display.spectrum.order or spectra.usual_order(spectrum.hz[-1]))
    return envelope, envelope.hz[peaks]


def spectrum_panel(spectrum: Spectrum, display: Display, band: tuple[float, float]) -> Panel:
    """The DFT with the LPC envelope over it (Chen 1997, figures 2-2 and 5-3)."""
    envelope, peaks = envelope_of(spectrum, display)
    peaks = peaks[peaks >= band[0]]
    heights = np.interp(peaks, envelope.hz, envelope.db)
    layers: list[Layer] = [
        Line(spectrum.hz, spectrum.db, "DFT", GREY, faint=True),
        Line(envelope.hz, envelope.db, "LPC", 0),
        Points(peaks, heights, "Peaks", FORMANT_COLOUR, 5),
        Notes(peaks, heights + 3, [f"{hz:.0f}" for hz in peaks]),
    ]
    return Panel(layers, Axis(FREQUENCY, band), level_axis(float(spectrum.db.max()), display))


@dataclass(frozen=True)
class Slice:
    inspection: Inspection
    display: Display
    selection: Span

    @property
    def _band(self) -> tuple[float, float]:
        return self.display.spectrogram.band(self.inspection.recording.rate)

    def _spectrum(self, window_s: float) -> Spectrum:
        return _mean_spectrum(self.inspection, _centres(self.selection, window_s), window_s)

    def _chart(self, name: str, panel: Panel, caption: str) -> Chart:
        title = f"{token_name(self.inspection.token)}: {caption}"
        return Chart(name, title, [panel], caption=caption, size_cm=(14.0, 8.0))

    def _where(self) -> str:
        return f"{'over' if self.selection.seconds else 'at'} {self.selection}"

    def spectrum(self) -> Chart:
        """One window spans a selection, as in Praat."""
        window_s = min(self.selection.seconds, _LONGEST_WINDOW_S) or self.display.spectrum.window_ms / 1000
        panel = spectrum_panel(self._spectrum(window_s).up_to(self._band[1]), self.display, self._band)
        return self._chart("spectrum", panel, f"Spectrum {self._where()}")

    def long_time(self) -> Chart:
        window_s = self.display.spectrum.window_ms / 1000
        spectrum = self._spectrum(window_s) if self.selection.seconds else speech_spectrum(self.inspection, window_s)
        panel = spectrum_panel(spectrum.up_to(self._band[1]), self.display, self._band)
        where = self._where() if self.selection.seconds else "of the speech"
        return self._chart("long-time-spectrum", panel, f"Mean spectrum {where}")

    def harmonics(self) -> Chart:
        """Figure 1d of Espy-Wilson et al. 2006."""
        self.inspection.find_tracks(["f0_hz"], self.display.tracks, self.selection, Progress())
        f0_hz = self.inspection.value("f0_hz", self.display.tracks, self.selection)
        voiced = bool(np.isfinite(f0_hz))
        f0_hz = f0_hz if voiced else 150.0
        spectrum = self._spectrum(_PERIODS / f0_hz).up_to((_HARMONICS + 0.7) * f0_hz)
        places = spectra.harmonics(spectrum, f0_hz, _HARMONICS * voiced)
        hz, levels = spectrum.hz[places], spectrum.db[places]
        layers: list[Layer] = [
            Line(spectrum.hz, spectrum.db, "DFT"),
            Points(hz, levels, "Harmonics", FORMANT_COLOUR, 5),
            Notes(hz, levels + 2, [f"H{number + 1}" for number in range(len(places))]),
        ]
        x = Axis(FREQUENCY, (0, float(spectrum.hz[-1])))
        found = f"H1-H2 is {levels[0] - levels[1]:z.1f} dB" if len(places) > 1 else "No pitch"
        if self.selection.seconds > LONGEST_TRACKED_S:
            found = "Too long for harmonics"
        panel = Panel(layers, x, level_axis(float(spectrum.db.max()), self.display))
        return self._chart("harmonics", panel, f"{found} {self._where()}")

    def mel_outputs(self) -> Chart:
        """The mean of the logarithms, of which the MFCCs are the cosine transform."""
        mfcc, recording = self.inspection.features.mfcc, self.inspection.recording
        last = max(0, int(recording.seconds / STEP_S) - 1)
        first, stop = (min(int(edge / STEP_S), last) for edge in self.selection)
        frames = _thinned(np.arange(first, stop + 1.0), _MOST_FRAMES if stop - first < 10_000 else 200).astype(int)
        outputs = []
        for second in np.unique(frames // 100).tolist():  # whole seconds keep frames on their grid
            samples = recording.as_studied(Span(second - 1, second + 2), mfcc.rate)
            outputs.append(mfcc.log_mel(samples, frames[frames // 100 == second] % 100 + 100))
        levels = np.vstack(outputs).mean(axis=0) * 10 / np.log(10)
        line = Line(mel_edges(mfcc.filters, *mfcc.band)[1:-1], levels, markers=True)
        y = Axis("Output (dB)", level_axis(float(levels.max()), self.display).limits)
        panel = Panel([line], Axis(FREQUENCY, mfcc.band), y)
        return self._chart("mel-filters", panel, f"{mfcc.filters} mel filters {self._where()}")

    def cepstrum(self) -> Chart:
        window_s = max(_CEPSTRUM_WINDOW_S, self.display.spectrum.window_ms / 1000)
        quefrencies, values = spectra.cepstrum(self._spectrum(window_s).up_to(self._band[1]))
        shown = (quefrencies > 0) & (quefrencies <= _LONGEST_QUEFRENCY_S)
        ms, values = 1000 * quefrencies[shown], values[shown]
        layers: list[Layer] = [Line(ms, values)]
        periods = np.where(ms >= 1000 / self.display.tracks.pitch_ceiling_hz, values, 0)
        peak = float(periods.max(initial=0))
        if peak > 5 * periods.std() + 1e-6:
            at = ms[[np.argmax(periods)]]
            layers.append(Notes(at, np.array([peak]), [f"{at[0]:.1f} ms, {1000 / at[0]:.0f} Hz"]))
        reach = max(2.0, 1.5 * peak)
        x = Axis("Quefrency (ms)", (0, 1000 * _LONGEST_QUEFRENCY_S))
        panel = Panel(layers, x, Axis("Amplitude (dB)", (-reach, reach)))
        return self._chart("cepstrum", panel, f"Cepstrum {self._where()}")


SLICES: dict[str, Callable[[Slice], Chart]] = {
    "DFT and LPC": Slice.spectrum,
    "Long-time spectrum": Slice.long_time,
    "Harmonics": Slice.harmonics,
    "Mel filter outputs": Slice.mel_outputs,
    "Cepstrum": Slice.cepstrum,
}
