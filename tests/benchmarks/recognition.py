"""Gaussian mixtures beside scikit-learn; the recipes `acoustic-parameters` and `best`, and what they cost."""

import csv
import json
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from tests.benchmarks.harness import CORPORA, Figure, peer, seconds, workbench
from workbench.audio.files import read_sound
from workbench.core.progress import Progress
from workbench.models.base import Packed
from workbench.models.gmm import GMM, standardised
from workbench.store.importing import import_sources
from workbench.store.project import Project
from workbench.study.engine import run_study
from workbench.study.identify import Identifier
from workbench.study.recipe import load_recipe
from workbench.study.record import load_run
from workbench.study.results import overall_decisions
from workbench.study.spectral import MFCC
from workbench.study.verification import trials

ODD_CHAPTERS = ("1988-", "2277-149874-")  # named in the corpora's README


def cpu_seconds(call):
    began = time.process_time()
    result = call()
    return time.process_time() - began, result


def mixtures():
    features = MFCC(rate=8000, filters=24, coefficients=13, deltas=2, subtract_mean=True, speech="loud")
    with (CORPORA / "sentences" / "manifest.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))[:400]
    by_speaker = {}
    for row in rows:
        sound = read_sound(CORPORA / "sentences" / row["path"])
        by_speaker.setdefault(row["speaker"], []).append(features.extract(sound.samples, sound.rate))
    cells, model = [tokens[:14] for tokens in by_speaker.values()], GMM()
    probes, everybody = Packed.of([x for tokens in by_speaker.values() for x in tokens[14:]]), np.arange(len(cells))

    def train():
        return model.train(cells, same_units=True, progress=Progress())

    model.score(train(), probes, everybody)  # compiles
    training, parameters = cpu_seconds(train)
    scoring, _ = cpu_seconds(lambda: model.score(parameters, probes, everybody))
    known, unknown = [standardised(parameters, np.vstack(x)) for x in cells], standardised(parameters, probes.frames)
    options = {"covariance_type": "diag", "reg_covar": 0.01, "max_iter": 30, "random_state": 0}
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        their_training, theirs = cpu_seconds(lambda: [GaussianMixture(32, **options).fit(x) for x in known])
        their_scoring, _ = cpu_seconds(lambda: [mixture.score_samples(unknown) for mixture in theirs])
    ours = -model.score(parameters, Packed.of([np.vstack(x) for x in cells]), everybody).diagonal().mean()
    likelihood = np.mean([mixture.score(x) for mixture, x in zip(theirs, known, strict=True)])
    for name, own, other in (("training", training, their_training), ("scoring", scoring, their_scoring)):
        yield Figure(f"GMM {name}, core for core", other / own, "×", at_least=4, peer=f"scikit-learn: {other:.2f} s")
    yield Figure("GMM log-likelihood per frame", float(ours), "nats", peer=f"scikit-learn: {likelihood:.2f}")


def paper(folder, corpus):
    path, theirs = folder / f"paper-{corpus}.h5", peer("paper", corpus)
    imported = workbench("import", path, CORPORA / corpus / "manifest.csv")
    run = workbench("run", path, "acoustic-parameters", "--json")
    name, whole = f"acoustic-parameters, {corpus}", theirs.seconds
    yield Figure(f"{name}: imported and run", imported.seconds + run.seconds, at_most=whole / 2, peer=f"{whole:.1f} s")
    yield Figure(f"{name}: peak memory", run.peak_mb, "MB", at_most=1000, peer=f"{theirs.peak_mb:.0f} MB")
    for system, errors in zip(("AP8", "MFCC26", "MFCC39"), json.loads(theirs.output)["errors"].values(), strict=True):
        own = [r for r in json.loads(run.output)["results"] if r["system"] == system and r["group"] in errors]
        largest = [r for r in own if r["population"] == max(each["population"] for each in own)]
        percent = 100 * sum(r["errors"] for r in largest) / sum(r["trials"] for r in largest)
        yield Figure(f"{name}: error of {system}", percent, "%", peer=f"{np.mean([*errors.values()]):.1f}%")


def run_best(folder, corpus):
    path = folder / f"{corpus}.h5"
    workbench("import", path, CORPORA / corpus / "manifest.csv")
    finished = workbench("run", path, "best", "--json")
    return path, finished, {result["group"]: result for result in json.loads(finished.output)["results"]}


def verification(corpus, tried):
    found = tried.detection()
    yield Figure(f"best, {corpus}: EER", 100 * found.eer, "%")
    yield Figure(
        f"best, {corpus}: Cllr over its minimum of {found.min_cllr:.3f}",
        found.cllr - found.min_cllr,
        "bits",
        at_most=0.05,
    )


def words(folder):
    path, finished, results = run_best(folder, "words")
    error = 100 * results["all"]["errors"] / results["all"]["trials"]
    yield Figure("best, words: error", error, "%", at_most=0.5, peer="Resemblyzer: 2.61%")
    yield Figure("best, words: trained, calibrated and scored", finished.seconds, at_most=40)
    yield Figure("best, words: peak memory", finished.peak_mb, "MB", at_most=1500)
    with Project(path) as project:
        identifier = Identifier(project, load_run(project))
        samples = np.concatenate(project.read_many(project.tokens[:3]))
    yield from verification("words", next(trials(identifier.run)))
    assert identifier.identify(samples, 16000).ranking
    answer = seconds(lambda: identifier.identify(samples, 16000), 9)
    yield Figure("best: a warm answer for 3 s", 1000 * answer, "ms", at_most=100)


def sentences(folder):
    _, finished, results = run_best(folder, "sentences")
    errors = results["f"]["errors"] + results["m"]["errors"]
    yield Figure("best, sentences: errors in 600 same-sex trials", errors, "errors", at_most=4, peer="Resemblyzer: 10")
    yield Figure("best, sentences: trained, calibrated and scored", finished.seconds)


def books(folder):
    with Project(run_best(folder, "books")[0]) as project:
        run = load_run(project)
    decisions = overall_decisions(run, run.outcomes[0])
    usual = np.array([not Path(run.design.sources[row]).name.startswith(ODD_CHAPTERS) for row in decisions.rows])
    name = f"best, books: errors in the {usual.sum()} trials outside the odd chapters"
    yield Figure(name, int(decisions.wrong[usual].sum()), "errors", at_most=3)
    yield Figure("best, books: error in all trials", 100 * decisions.wrong.mean(), "%", peer="Resemblyzer: 12.80%")


def open_set(folder, first=4):
    with Project(folder / f"open{first}.h5", create=True) as project:
        import_sources(project, [CORPORA / "sentences" / "manifest.csv"])
        strangers = sorted(project.speakers)[first::5]
        project.update(
            [replace(t, excluded=True) for t in project.tokens if t.speaker in strangers and t.role != "test"]
        )
        (tried,) = trials(run_study(project, load_recipe("best")), project)
    counts, corpus = tried.open_set(), f"sentences without speakers {first + 1}, {first + 6}, …"
    yield Figure(f"best, {corpus}: strangers named", 100 * counts.strangers_named / counts.strangers, "%", at_most=5)
    yield Figure(
        f"best, {corpus}: enrolled named rightly", 100 * counts.named_rightly / counts.enrolled, "%", at_least=90
    )
    yield from verification(corpus, tried)


def figures():
    yield from mixtures()
    with tempfile.TemporaryDirectory() as folder:
        for corpus in ("sentences", "books"):
            yield from paper(Path(folder), corpus)
        for part in (words, sentences, books, open_set):
            yield from part(Path(folder))
        yield from open_set(Path(folder), first=0)
