"""What a chart shows, with no word on how it is drawn. The window and the export both draw from this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.arrays import Floats
from workbench.report.tables import Cell, Table

FIGURE_FORMATS = {".pdf": "PDF", ".svg": "SVG", ".png": "PNG"}

Colour = int | None  # a place in the palette, or None for the colour of text
ColourMap = Literal["grey", "viridis", "diverging"]


def shortened(name: str, most: int = 20) -> str:
    """On one line, and without its middle if it is long: names tend to differ at their ends."""
    name = name.replace("\n", " ")
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"


@dataclass(frozen=True)
class Axis:
    label: str = ""  # with its unit
    limits: tuple[float, float] | None = None  # high before low turns the axis round
    ticks: Sequence[tuple[float, str]] | None = None

    @classmethod
    def of(cls, label: str, names: Sequence[str], *, downwards: bool = False) -> "Axis":
        """Categories at 0, 1, 2, …"""
        limits = (-0.5, len(names) - 0.5)
        return cls(label, limits[::-1] if downwards else limits, list(enumerate(map(shortened, names))))

    def thinned_ticks(self, most: int) -> Sequence[tuple[float, str]]:
        ticks = self.ticks or []
        return ticks[:: -(-len(ticks) // max(1, most)) or 1]


@dataclass(frozen=True)
class Bars:
    x: Floats
    y: Floats  # heights above `base`
    label: str = ""
    colour: Colour = 0
    width: float = 0.8
    base: Floats | float = 0.0
    interval: tuple[Floats, Floats] | None = None  # whiskers, measured like `y`


@dataclass(frozen=True)
class Line:
    x: Floats
    y: Floats  # NaN leaves a gap
    label: str = ""
    colour: Colour = 0
    markers: bool = False
    faint: bool = False  # thin, for a guide or a dense signal
    interval: tuple[Floats, Floats] | None = None


@dataclass(frozen=True)
class Points:
    x: Floats
    y: Floats
    label: str = ""
    colour: Colour = 0
    size: float = 7.0  # pixels
    interval: tuple[Floats, Floats] | None = None


@dataclass(frozen=True)
class Notes:
    x: Floats
    y: Floats
    texts: Sequence[str]
    anchor: tuple[float, float] = (0.5, 0.0)  # the text's point at (x, y): (0, 0) bottom left, (1, 1) top right


@dataclass(frozen=True)
class Image:
    values: Floats  # (rows, columns); row 0 lies at y[0]
    x: tuple[float, float]  # outer edges
    y: tuple[float, float]
    limits: tuple[float, float]
    colours: ColourMap = "viridis"  # "grey" runs from white up to black
    label: str = ""  # of the colour bar, which is drawn only if labelled


Layer = Bars | Line | Points | Notes | Image


@dataclass(frozen=True)
class Panel:
    layers: Sequence[Layer]
    x: Axis = Axis()
    y: Axis = Axis()
    title: str = ""
    height: float = 1.0  # relative to the other rows


@dataclass(frozen=True)
class Chart:
    name: str  # for files
    title: str
    panels: Sequence[Panel]
    columns: int = 1
    caption: str = ""
    size_cm: tuple[float, float] = (16.0, 9.0)
    table: Table | None = None  # the numbers, where a table says them better than a list of points

    def numbers(self) -> Table:
        if self.table:
            return self.table
        header = ("panel", "series", "x_axis", "x", "y_axis", "y", "value", "low", "high")
        return Table(self.name, self.title, header, [row for panel in self.panels for row in _points(panel)])


def _points(panel: Panel) -> Iterator[tuple[Cell, ...]]:
    for layer in panel.layers:
        if isinstance(layer, Image):
            rows, columns = layer.values.shape
            x, y = np.meshgrid(_centres(layer.x, columns), _centres(layer.y, rows))
            numbers = [x.ravel(), y.ravel(), layer.values.ravel(), *np.full((2, x.size), np.nan)]
        elif not isinstance(layer, Notes):
            blank = np.full(len(layer.x), np.nan)
            numbers = [layer.x, layer.y, blank, *(layer.interval or (blank, blank))]
        else:
            continue
        for x_value, y_value, *rest in np.column_stack(numbers).tolist():
            yield panel.title, layer.label, panel.x.label, x_value, panel.y.label, y_value, *rest


def _centres(edges: tuple[float, float], count: int) -> Floats:
    return edges[0] + (np.arange(count) + 0.5) * (edges[1] - edges[0]) / count


def grouped_bars(series: Mapping[str, Sequence[Floats]], colours: Sequence[int]) -> list[Bars]:
    """Side by side at 0, 1, 2, …; each series is its values, lows and highs."""
    width = 0.84 / len(series)
    return [
        Bars(np.arange(len(y)) + (n + 0.5) * width - 0.42, y, shortened(label, 40), colour, width, interval=(low, high))
        for n, ((label, (y, low, high)), colour) in enumerate(zip(series.items(), colours, strict=True))
    ]
