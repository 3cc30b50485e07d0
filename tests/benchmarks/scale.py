"""The papers' sizes and beyond, with synthetic voices; and a project that is used again and again."""

import json
import tempfile
from pathlib import Path

import psutil

import workbench as api
from tests.benchmarks._window import Driver, in_a_window
from tests.benchmarks.harness import Figure, workbench
from tests.benchmarks.responsiveness import tour
from workbench.corpus.synthetic import synthetic_speech

WORDS = "zero one two three four five six seven eight nine enter erase go help no rubout repeat stop start yes"


def run_on(folder, items, recipe):
    """Its path, the finished command, and the number of token-candidate comparisons in each system's test."""
    path = Path(folder, "scale.h5")
    path.unlink(missing_ok=True)
    with api.Project(path, create=True) as project:
        project.add(items)
    finished = workbench("run", path, recipe, "--json")
    results = json.loads(finished.output)["results"]
    return path, finished, max(result["trials"] * result["population"] for result in results)


def explore(path):
    driver = Driver()
    driver.timed(lambda: driver.session.open(Path(path)))
    wait, stall = tour(driver)
    driver.close()
    return {"wait": wait, "stall": stall}


def retrain():
    driver, sizes = Driver(), []
    driver.timed(driver.window.commands["demo"].trigger)
    session = driver.session
    for number in range(50):
        driver.timed(
            lambda number=number: session.run_recipe(
                api.load_recipe("enhancement", {"model.splitting": 0.02 + number / 1e4})
            )
        )
        driver.timed(lambda: session.change("", lambda project, _: project.delete_run(project.runs[-1].id)))
        sizes.append((psutil.Process().memory_info().rss / 1e6, session.project.path.stat().st_size / 1e6))
    driver.close()
    return {"sizes": sizes}


def figures():
    with tempfile.TemporaryDirectory() as folder:
        sizes = in_a_window(retrain)["sizes"]
        for place, what in enumerate(("Memory", "The file")):
            growth = max(size[place] for size in sizes[40:]) - max(size[place] for size in sizes[15:25])
            yield Figure(f"{what} after 50 rounds of retraining and deleting", sizes[-1][place], "MB")
            yield Figure("… growth in the second half", growth, "MB", at_most=0.02 * sizes[-1][place])
        studies = {
            "enhancement": (
                (30, 300),
                "200 words each",
                lambda n: api.synthetic_corpus(speakers=n, words=WORDS.split(), sessions=5),
            ),
            "acoustic-parameters": (
                (50, 500),
                "90 s each",
                lambda n: synthetic_speech(speakers=n, utterances=3, seconds=10),
            ),
        }
        for recipe, (counts, amount, speech) in studies.items():
            (_, small, few), (path, large, many) = (run_on(folder, speech(count), recipe) for count in counts)
            yield Figure(f"`{recipe}`, {counts[0]} speakers with {amount}", small.seconds)
            yield Figure(f"… {counts[1]} speakers", large.seconds)
            yield Figure(
                "… growth in time, against that in comparisons", large.seconds / small.seconds, "×", at_most=many / few
            )
            yield Figure("… peak memory", large.peak_mb, "MB", at_most=2000)
        path, _, _ = run_on(folder, api.synthetic_corpus(speakers=500, sessions=5, repetitions=1), "enhancement")
        found = in_a_window(explore, path)
        yield Figure("Slowest view of 500 speakers' results", found["wait"])
        yield Figure("… longest stall", 1000 * found["stall"], "ms", at_most=100)
