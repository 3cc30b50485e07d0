"""Charts as PDF, SVG and PNG, drawn by matplotlib with real text and readable in greyscale."""

import io
import textwrap
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from workbench.core.errors import WorkbenchError
from workbench.core.text import to_terminal
from workbench.report.charts import FIGURE_FORMATS, Bars, Chart, Image, Layer, Line, Notes, Panel, Points
from workbench.report.fonts import families_for
from workbench.report.palette import MAPS, colour_code
from workbench.store.outputs import output_file

DPI = 300
_CM_PER_INCH = 2.54
_CM_PER_CHARACTER = 0.165
_CM_PER_LINE = 0.33
_NARROW_CM = 10
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dv<>"
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "++++", "----")
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "figure.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "hatch.linewidth": 0.7,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "workbench",
    "text.parse_math": False,
    "text.usetex": False,
}
_OPTIONS: dict[str, dict[str, Any]] = {
    ".pdf": {"metadata": {"CreationDate": None}},
    ".svg": {"metadata": {"Date": None}},
    ".png": {"pil_kwargs": {"compress_level": 3}},
}
_one_at_a_time = threading.Lock()  # matplotlib's settings are global


def _texts(chart: Chart) -> Iterator[str]:
    yield chart.title
    for panel in chart.panels:
        yield from (panel.title, panel.x.label, panel.y.label)
        yield from (text for axis in (panel.x, panel.y) for _, text in axis.ticks or ())
        for layer in panel.layers:
            yield from layer.texts if isinstance(layer, Notes) else [layer.label]


def _draw_image(axes: Axes, image: Image) -> None:
    colours = LinearSegmentedColormap.from_list(image.colours, MAPS[image.colours])
    cells = image.values.shape[1] < 100  # few enough to be read one by one, so they stay sharp
    shown = axes.imshow(
        image.values,
        colours,
        extent=(*image.x, *image.y),
        origin="lower",
        aspect="auto",
        interpolation="nearest" if cells else "auto",
        vmin=image.limits[0],
        vmax=image.limits[1],
    )
    if image.label:
        axes.figure.colorbar(shown, ax=axes, label=image.label, pad=0.02, aspect=30)


def _draw_series(axes: Axes, layer: Bars | Line | Points, style: int) -> Artist:
    """`style` picks the hatch, dash and marker, which tell series apart without colour."""
    colour = "black" if layer.colour is None else colour_code(layer.colour)
    hatch, dash, marker = (styles[style % len(styles)] for styles in (_HATCHES, _DASHES, _MARKERS))
    base = layer.base if isinstance(layer, Bars) else 0.0
    if layer.interval:
        whisker = "black" if isinstance(layer, Bars) else colour
        axes.vlines(layer.x, base + layer.interval[0], base + layer.interval[1], whisker, linewidth=0.6, zorder=3)
    if isinstance(layer, Bars):
        left, right = layer.x - layer.width / 2, layer.x + layer.width / 2
        bottom, top = np.broadcast_arrays(base, base + np.nan_to_num(layer.y))
        corners = np.array([[left, bottom], [left, top], [right, top], [right, bottom]]).transpose(2, 0, 1)
        bars = PolyCollection(
            list(corners), facecolor=colour, edgecolor="#222222", linewidth=0.3, hatch=hatch or None, hatchcolor="white"
        )
        bars.sticky_edges.y.append(0)
        return axes.add_collection(bars)
    if isinstance(layer, Points):
        return axes.plot(layer.x, layer.y, color=colour, linestyle="", marker=marker, markersize=0.55 * layer.size)[0]
    look = {"linewidth": 0.5 if layer.faint else 1.1, "marker": marker if layer.markers else "", "markersize": 3.5}
    return axes.plot(layer.x, layer.y, color=colour, linestyle=dash, **look)[0]  # type: ignore[arg-type]


def _draw_notes(axes: Axes, notes: Notes) -> None:
    across, up = (round(2 * share) for share in notes.anchor)
    place = {"ha": ("left", "center", "right")[across], "va": ("bottom", "center", "top")[up]}
    clear = offset_copy(axes.transData, axes.get_figure(root=True), y=2.5 * (up == 0), units="points")  # of a marker
    for x, y, text in zip(notes.x, notes.y, notes.texts, strict=True):
        axes.text(x, y, to_terminal(text), fontsize=6.5, in_layout=False, transform=clear, **place)  # type: ignore[arg-type]


def _draw_layers(axes: Axes, layers: Sequence[Layer], legend: dict[str, Artist]) -> None:
    for layer in layers:
        if isinstance(layer, Image):
            _draw_image(axes, layer)
        elif isinstance(layer, Notes):
            _draw_notes(axes, layer)
        else:
            label = to_terminal(layer.label)
            drawn = _draw_series(axes, layer, [*legend, label].index(label) if label else 0)
            if label:
                legend[label] = drawn
    axes.autoscale_view()


def _draw_axes(axes: Axes, panel: Panel, width_cm: float, height_cm: float) -> None:
    axes.set(title=to_terminal(panel.title), xlabel=to_terminal(panel.x.label), ylabel=to_terminal(panel.y.label))
    if panel.x.ticks is not None:
        room = width_cm - 1.5 - _CM_PER_CHARACTER * max((len(text) for _, text in panel.y.ticks or ()), default=3)
        ticks = panel.x.thinned_ticks(int(room / _CM_PER_LINE))
        widest = max(((len(a) + len(b)) / 2 + 1 for (_, a), (_, b) in pairwise(ticks)), default=0)
        crowded = len(ticks) * widest * _CM_PER_CHARACTER > room
        axes.set_xticks([at for at, _ in ticks], [to_terminal(text) for _, text in ticks], rotation=90 * crowded)
    elif width_cm < _NARROW_CM:
        axes.locator_params("x", nbins=5)
    if panel.y.ticks is not None:
        ticks = panel.y.thinned_ticks(int((height_cm - 1.5) / _CM_PER_LINE))
        axes.set_yticks([at for at, _ in ticks], [to_terminal(text) for _, text in ticks])
    if panel.x.limits:
        axes.set_xlim(panel.x.limits)
    if panel.y.limits:
        axes.set_ylim(panel.y.limits)


def _figure(chart: Chart, size_cm: tuple[float, float]) -> Figure:
    width, height = size_cm
    figure = Figure((width / _CM_PER_INCH, height / _CM_PER_INCH), layout="constrained")
    FigureCanvasAgg(figure)
    heights = [panel.height for panel in chart.panels[:: chart.columns]]
    grid = figure.add_gridspec(len(heights), chart.columns, height_ratios=heights)
    legend: dict[str, Artist] = {}
    for place, panel in enumerate(chart.panels):
        axes = figure.add_subplot(grid[place])
        _draw_layers(axes, panel.layers, legend)
        _draw_axes(axes, panel, width / chart.columns, height * panel.height / sum(heights))
    if legend:
        across = max(1, int(width / (1.4 + _CM_PER_CHARACTER * max(map(len, legend)))))
        figure.legend(list(legend.values()), list(legend), loc="outside lower center", ncols=across)
    figure.suptitle(textwrap.fill(to_terminal(chart.title), int(width / _CM_PER_CHARACTER / 1.15), max_lines=2))
    # Lay out once, for all formats.
    figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    figure.set_layout_engine(None)
    return figure


def render(chart: Chart, endings: Sequence[str], size_cm: tuple[float, float] | None = None) -> dict[str, bytes]:
    """The chart's file contents for each ending of FIGURE_FORMATS."""
    files = {}
    with _one_at_a_time, matplotlib.rc_context({**_STYLE, "font.family": families_for("".join(_texts(chart)))}):
        figure = _figure(chart, size_cm or chart.size_cm)
        for ending in endings:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=ending[1:], dpi=DPI, **_OPTIONS[ending])
            files[ending] = buffer.getvalue()
    return files


def save_chart(chart: Chart, path: Path, size_cm: tuple[float, float] | None = None) -> None:
    """In the format that the path's ending names."""
    ending = path.suffix.lower()
    if ending not in FIGURE_FORMATS:
        raise WorkbenchError(f"{path.name}: a figure's name must end in {', '.join(FIGURE_FORMATS)}.")
    content = render(chart, [ending], size_cm)[ending]
    with output_file(path) as temporary:
        temporary.write_bytes(content)
