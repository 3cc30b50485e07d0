"""The recipe `enhancement` on `words`, beside the same study assembled from libraries."""

import json
import tempfile
from pathlib import Path
from statistics import median

from msgspec.structs import replace

import workbench as api
from tests.benchmarks.harness import CORPORA, Figure, peer, seconds, workbench
from workbench.dsp.frames import resample

MANIFEST = CORPORA / "words" / "manifest.csv"
ROUNDS = 5


def study_seconds(path):
    with api.Project(path) as project:
        return seconds(lambda: api.run_study(project, api.load_recipe("enhancement")), 3)


def resampled(path, copy):
    """The peer's clock starts once its audio is at the analysis rate."""
    with api.Project(path) as project, api.Project(copy, create=True) as other:
        other.add((replace(t, rate=12500), resample(project.read(t), t.rate, 12500)) for t in project.tokens)
    return copy


def figures():
    with tempfile.TemporaryDirectory() as name:
        folder, rounds = Path(name), []
        workbench("demo", "--json")  # compiles the kernels
        for number in range(ROUNDS):
            path = folder / f"{number}.h5"
            rounds.append(
                (
                    peer("thesis", "words"),
                    workbench("import", path, MANIFEST),
                    workbench("run", path, "enhancement", "--json"),
                )
            )
        theirs, imports, runs = zip(*rounds, strict=True)
        whole, reported = (
            median(each.seconds for each in theirs),
            median(json.loads(each.output)["seconds"] for each in theirs),
        )
        ours = median(a.seconds + b.seconds for a, b in zip(imports, runs, strict=True))
        yield Figure("`import` and `run`, as commands", ours, at_most=whole / 2, peer=f"{whole:.2f} s")
        yield Figure("… of which `import`", median(each.seconds for each in imports))
        yield Figure(
            "… peak memory",
            max(each.peak_mb for each in imports + runs),
            "MB",
            at_most=1000,
            peer=f"{theirs[0].peak_mb:.0f} MB",
        )
        ready = study_seconds(resampled(path, folder / "resampled.h5"))
        yield Figure(
            "The study in Python, from audio at 12.5 kHz", ready, at_most=reported / 4, peer=f"{reported:.2f} s"
        )
        yield Figure("… from 16 kHz, resampling included", study_seconds(path))
        errors = json.loads(theirs[0].output)["errors"]
        for result in json.loads(runs[0].output)["results"]:
            system, percent = result["system"], 100 * result["errors"] / result["trials"]
            yield Figure(f"Error of {system} in {result['trials']:,} trials", percent, "%", peer=f"{errors[system]}%")
        yield Figure(
            "Full export, as a command",
            median(workbench("export", path, folder / "out").seconds for _ in range(3)),
            at_most=10,
        )
        with api.Project(path) as project:
            run, recipe = api.load_run(project), api.load_recipe("enhancement")
            yield Figure("… in Python", seconds(lambda: api.export_run(run, folder / "out"), 1), at_most=10)
            sizes = (2, 4, 8, 16, 32, 64)
            yield Figure(
                "A sweep of six codebook sizes, in Python",
                seconds(lambda: api.sweep(project, recipe, "model.codewords", sizes)),
            )
        yield Figure("… as a command", workbench("sweep", path, "enhancement", "model.codewords", *sizes).seconds)
        yield Figure("`info`", workbench("info", path).seconds)
