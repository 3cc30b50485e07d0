"""What a table holds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

Cell = str | int | float | None  # None and NaN are empty cells


@dataclass(frozen=True)
class Table:
    name: str  # for files
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    decimals: int | Mapping[str, int] = 2  # shown to readers, for all columns or by header; data files keep more
    summary: Sequence[Sequence[Cell]] = ()  # rows of means and totals, set apart below the others
    hints: Mapping[str, str] = field(default_factory=dict)  # a sentence on a header

    @property
    def all_rows(self) -> list[Sequence[Cell]]:
        return [*self.rows, *self.summary]

    def places(self, column: int) -> int:
        return self.decimals if isinstance(self.decimals, int) else self.decimals.get(self.header[column], 2)

    def text(self, cell: Cell, column: int) -> str:
        """A cell as a reader sees it."""
        if is_empty(cell):
            return ""
        return f"{cell:z.{self.places(column)}f}" if isinstance(cell, float) else str(cell)

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) and row[column] for row in self.rows[:50])


def is_empty(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and not math.isfinite(cell))
