"""The terminal: results to standard output, progress and messages to standard error."""

import json
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from workbench.core.progress import Progress
from workbench.core.text import to_terminal

_WIDEST_COLUMN = 40


def say(text: str) -> None:
    print(to_terminal(text))


def warn(text: str) -> None:
    print(to_terminal(text), file=sys.stderr)


def say_json(value: object) -> None:
    """In ASCII, which any terminal can carry; NaN becomes null."""
    from msgspec import json as fast_json

    print(json.dumps(fast_json.decode(fast_json.encode(value))))


def _draw(progress: Progress, finished: threading.Event) -> None:
    from tqdm import tqdm

    with tqdm(leave=False, dynamic_ncols=True, bar_format="{desc}", total=1) as bar:
        while not finished.wait(0.1):
            left = progress.seconds_left
            bar.bar_format = "{desc} {percentage:3.0f}% {bar}{postfix}" if progress.total else "{desc} {elapsed}"
            bar.n = min(progress.done / progress.total, 1) if progress.total else 0
            bar.set_postfix_str("" if left is None else f"{tqdm.format_interval(left)} left", refresh=False)
            bar.set_description_str(to_terminal(progress.description))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A `Progress` that is drawn while the block runs, if standard error is a terminal."""
    progress, finished = Progress(), threading.Event()
    drawer = threading.Thread(target=_draw, args=(progress, finished), daemon=True)
    if sys.stderr.isatty():
        drawer.start()
    try:
        yield progress
    except KeyboardInterrupt:
        progress.cancel()
        raise
    finally:
        finished.set()
        if drawer.is_alive():
            drawer.join()


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: text to the left, numbers to the right."""
    cells = [list(header), *([f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows)]
    texts = [[to_terminal(cell).replace("\n", " ") for cell in row] for row in cells]
    # One long name spoils its own line only.
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*texts, strict=True)]
    left = [not text.replace(".", "").isdigit() for text in texts[-1]]
    for row in texts:
        columns = zip(row, widths, left, strict=True)
        print("  ".join(text.ljust(width) if flush else text.rjust(width) for text, width, flush in columns).rstrip())


def warn_of_files(warnings: Iterable[object], skipped: Iterable[object]) -> None:
    for remark in warnings:
        warn(f"Warning: {remark}")
    for remark in skipped:
        warn(f"Skipped {remark}")
