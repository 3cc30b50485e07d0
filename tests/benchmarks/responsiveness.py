"""Starting up, and how long the window is ever blocked."""

import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks._window import Driver, in_a_window
from tests.benchmarks.harness import CORPORA, Figure, workbench


def launch(launched):
    driver = Driver()
    shown = time.time() - float(launched)
    driver.close()
    return {"seconds": shown}


def demo(launched):
    driver = Driver()
    _, stall = driver.timed(driver.window.commands["demo"].trigger)
    assert driver.window.pane("Information").gallery.display.shown.panels
    shown = time.time() - float(launched)
    driver.close()
    return {"seconds": shown, "stall": stall}


def tour(driver):
    """The longest wait and the longest stall over every view of the results."""
    found = []
    for title in ("Information", "Errors"):
        found.append(driver.timed(lambda title=title: driver.window.show_pane(title)))
        gallery = driver.window.pane(title).gallery
        for place in range(gallery.tabs.count()):
            if gallery.tabs.isTabVisible(place) and gallery.tabs.tabText(place) != "Editor":
                found.append(driver.timed(lambda gallery=gallery, place=place: gallery.tabs.setCurrentIndex(place)))
    return [max(each) for each in zip(*found, strict=True)]


def work(folder):
    from workbench.corpus.loading import Reading
    from workbench.corpus.sources import find_sources
    from workbench.gui.importing.dialog import start_import
    from workbench.gui.window import PANES
    from workbench.report.export import export_run
    from workbench.study.memo import Memo
    from workbench.study.recipe import built_in_recipes, load_recipe

    driver, folder = Driver(), Path(folder)
    window, session, timed = driver.window, driver.session, driver.timed
    timed(lambda: session.open(folder / "words.h5", create=True))
    sources = find_sources([CORPORA / "words" / "manifest.csv"])
    found = {"Import `words`": timed(lambda: start_import(session, window, sources, Reading()))}
    for name in reversed(built_in_recipes()):
        found[f"Run `{name}`"] = timed(lambda name=name: session.run_recipe(load_recipe(name)))
    found["Slowest view of the results"] = tour(driver)
    errors = window.pane("Errors")
    timed(lambda: errors.gallery.show_view("Editor"))
    drags = [timed(errors.editor.bars.raise_bar) for _ in range(15)]
    found["The table following a dragged weight, median"] = (
        median(each[0] for each in drags),
        max(each[1] for each in drags),
    )
    found["Export results"] = timed(
        lambda: session.jobs.start("Export", lambda p: export_run(session.run, folder, progress=p))
    )
    for name in built_in_recipes():
        session.memo = Memo()
        session.run_recipe(load_recipe(name))
        began = time.perf_counter()
        driver.until(lambda began=began, name=name: time.perf_counter() - began > (0.3 if name == "enhancement" else 4))
        found[f"Cancel `{name}`, until its threads end"] = timed(lambda: session.jobs.cancel("study"))
    opened = [timed(lambda title=title: window.show_pane(title), lambda: True) for title in PANES]
    found["Slowest pane to open"] = [max(each) for each in zip(*opened, strict=True)]
    driver.close()
    return found


def figures():
    yield Figure("`workbench --help`", median(workbench("--help").seconds for _ in range(5)), at_most=0.3)
    with tempfile.TemporaryDirectory() as folder:
        for when, goal in (("the very first run, compiling", 30), ("later runs", 10)):
            found = in_a_window(demo, time.time(), env={"NUMBA_CACHE_DIR": folder})
            yield Figure(f"Launch to the demo's results, {when}", found["seconds"], at_most=goal)
            yield Figure("… longest stall", 1000 * found["stall"], "ms", at_most=100)
        yield Figure(
            "Launch to a window", median(in_a_window(launch, time.time())["seconds"] for _ in range(5)), at_most=1.5
        )
        found = in_a_window(work, folder)
    del found["peak_mb"]
    for action, (duration, stall) in found.items():
        goal = {"The": 0.1, "Cancel": 1, "Export": 10}.get(action.split()[0])
        yield Figure(action, duration, at_most=goal)
        yield Figure("… longest stall", 1000 * stall, "ms", at_most=100)
