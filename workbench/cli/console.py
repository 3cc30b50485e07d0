"""The terminal: results to standard output, progress and messages to standard error."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from workbench.core.progress import Progress
from workbench.core.text import to_terminal


def say(text: str) -> None:
    print(to_terminal(text))


def warn(text: str) -> None:
    print(to_terminal(text), file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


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
