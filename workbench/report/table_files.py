"""Tables as CSV, xlsx, LaTeX and clipboard text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.text import to_cell, to_terminal
from workbench.report.tables import Cell, Table, is_empty
from workbench.store.outputs import output_file

TABLE_FORMATS = {".csv": "CSV", ".xlsx": "Excel workbook", ".tex": "LaTeX"}
XLSX_ROWS = 1_048_576
_LATEX_ROWS_PER_PAGE = 45
_LATEX = {sign: rf"\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's end, a bracket or star would be read as an option
    "*": "{*}",
    "-": "{-}",  # no ligatures
    "`": r"\textasciigrave{}",
    "−": "$-$",
}


def _plain_rows(rows: Iterable[Sequence[Cell]]) -> Iterator[list[str]]:
    for row in rows:
        yield [
            "" if is_empty(cell) else f"{cell:z.9g}" if isinstance(cell, float) else _plain_text(cell) for cell in row
        ]


def _plain_text(cell: Cell) -> str:
    return to_cell(cell) if isinstance(cell, str) else str(cell)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """UTF-8; `rows` may be a stream of any length."""
    with output_file(path) as temporary, temporary.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(_plain_rows(chain([header], rows)))


def as_clipboard_text(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(_plain_rows([table.header, *table.all_rows]))
    return text.getvalue()


def _write_xlsx(path: Path, table: Table) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(table.all_rows) >= XLSX_ROWS:
        raise WorkbenchError(f"A spreadsheet holds {XLSX_ROWS:,} rows at most. Save {path.stem} as CSV instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")
    sheet.freeze_panes = "B2"

    def stored(cell: Cell) -> object:
        if not isinstance(cell, str):
            return None if is_empty(cell) else cell
        text = WriteOnlyCell(sheet, to_terminal(cell))
        text.data_type = "s"  # else a leading = makes a formula
        return text

    for row in [table.header, *table.all_rows]:
        sheet.append([stored(cell) for cell in row])
    with output_file(path) as temporary:
        book.save(temporary)


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(sign, sign) for sign in re.sub(r"[\s\x00-\x1f\x7f]+", " ", text))


def as_latex(table: Table) -> str:
    """A booktabs table to \\input; one longer than a page is a longtable."""

    def line(row: Sequence[Cell]) -> str:
        cells = (
            _latex_text(cell) if isinstance(cell, str) else table.text(cell, column).replace("-", "$-$")
            for column, cell in enumerate(row)
        )
        return " & ".join(cells) + r" \\"

    long = len(table.all_rows) > _LATEX_ROWS_PER_PAGE
    kind = "longtable" if long else "tabular"
    alignment = "".join("r" if table.is_numeric(column) else "l" for column in range(len(table.header)))
    lines = [
        f"% {_latex_text(table.title)}. Needs \\usepackage{{booktabs{',longtable' if long else ''}}}.",
        rf"\begin{{{kind}}}{{{alignment}}}",
        r"\toprule",
        line(table.header),
        r"\midrule\endhead" if long else r"\midrule",
        *map(line, table.rows),
        *([r"\midrule", *map(line, table.summary)] if table.summary else []),
        r"\bottomrule",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def save_table(table: Table, path: Path) -> None:
    """In the format that the path's ending names."""
    match path.suffix.lower():
        case ".csv":
            write_csv(path, table.header, table.all_rows)
        case ".xlsx":
            _write_xlsx(path, table)
        case ".tex":
            with output_file(path) as temporary:
                temporary.write_text(as_latex(table), encoding="utf-8", errors="replace")
        case _:
            raise WorkbenchError(f"{path.name}: a table's name must end in {', '.join(TABLE_FORMATS)}.")
