"""The numbers behind the lanes: under the pointer, at the cursor, and as a table."""

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.dsp.measures import MEASURES
from workbench.report.charts import Image, Line, Panel
from workbench.report.signals.display import Display
from workbench.report.signals.inspection import LONGEST_TRACKED_S, Inspection
from workbench.report.signals.lanes import Lane, intervals_in
from workbench.report.signals.recording import Span, token_name
from workbench.report.tables import Table


def image_value(image: Image, x: float, y: float) -> float | None:
    places = zip((y, x), (image.y, image.x), image.values.shape, strict=True)
    row, column = (int(np.floor((at - low) / (high - low) * count)) for at, (low, high), count in places)
    rows, columns = image.values.shape
    return float(image.values[row, column]) if 0 <= row < rows and 0 <= column < columns else None


def reading_at(inspection: Inspection, display: Display, lane: Lane, time: float, y: float) -> str:
    """What lies under the pointer. A spectrogram's level is given without its pre-emphasis."""
    parts = [f"{time:.4f} s"]
    if lane.name == "spectrogram":
        parts.append(f"{y:.0f} Hz")
    elif lane.name == "waveform":
        parts.append(f"amplitude {y:z.3g}")
    elif lane.tier:
        parts += [" ".join(item.text.split()) for item in intervals_in(lane.tier, Span(time, time))]
    for layer in lane.panel.layers:
        if isinstance(layer, Image) and (value := image_value(layer, time, y)) is not None:
            if lane.name == "spectrogram":
                parts.append(f"{value - inspection.sonogram.emphasis_at(display.spectrogram, y):.1f} dB/Hz")
            elif lane.name == "mfcc":
                parts.append(f"c{round(y)} = {value:z.2f}")
            else:
                parts.append(f"{(value + 1) / 2:.0%} periodic" if value else "silent")
        elif isinstance(layer, Line) and len(layer.x) and not (lane.tier or lane.name == "waveform"):
            value = layer.y[np.argmin(np.abs(layer.x - time))]
            if np.isfinite(value):
                parts.append(f"{layer.label or lane.panel.y.label} = {value:z.2f}")
    return "    ".join(parts)


def _amount(value: float, label: str) -> str:
    """With the unit in the brackets of an axis's label."""
    unit = label.rpartition("(")[2].rstrip(")")
    return f"{value:z.{ {'Hz': 0, 's': 3, 'ms': 2}.get(unit, 1) }f} {unit}"


def panel_reading(panel: Panel, x: float, y: float) -> str:
    """What lies under the pointer in a spectrum or a comparison: the levels of its lines, or of the nearest one."""
    parts = [_amount(x, panel.x.label)]
    lines = [layer for layer in panel.layers if isinstance(layer, Line) and len(layer.x)]
    levels = [(line.label, float(np.interp(x, line.x, line.y))) for line in lines]
    levels = [level for level in levels if np.isfinite(level[1])]
    if len(levels) > 2:
        levels = [min(levels, key=lambda level: abs(level[1] - y))]
    parts += [f"{name} {_amount(level, panel.y.label)}".strip() for name, level in levels]
    if not lines and panel.y.ticks is None:
        parts.append(_amount(y, panel.y.label))
    return "    ".join(parts)


def values_at(inspection: Inspection, display: Display, selection: Span) -> list[tuple[str, str]]:
    """Each shown measure's name, with its value at the cursor or its mean over the selection."""

    def text(name: str) -> str:
        value, unit = inspection.value(name, display.tracks, selection), MEASURES[name].unit
        places = 0 if unit == "Hz" and name != "f0_hz" else 1 if unit else 2
        return f"{value:z.{places}f} {unit}".strip() if np.isfinite(value) else "–"

    return [(name, text(name)) for name in display.columns]


def tracks_table(inspection: Inspection, display: Display, span: Span, progress: Progress) -> Table:
    """A row for every 10 ms of `span`, with the shown measures and the MFCCs."""
    inspection.find_tracks([*display.columns, "mfcc"], display.tracks, span, progress)
    mfcc = inspection.track("mfcc", display.tracks, span)
    if mfcc is None:
        raise WorkbenchError(f"Zoom in to {LONGEST_TRACKED_S:.0f} s or less, or use File ▸ Measure files.")
    tracks = {name: track.values for name in display.columns if (track := inspection.track(name, display.tracks, span))}
    header = ["time_s", *tracks, *inspection.features.mfcc.names()]
    inside = (span.start <= mfcc.times) & (mfcc.times <= span.end)
    rows = np.column_stack([mfcc.times, *tracks.values(), mfcc.values])[inside]
    return Table("tracks", token_name(inspection.token), header, rows.tolist(), decimals=3)
