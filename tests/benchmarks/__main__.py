"""python -m tests.benchmarks [SUBJECT...] prints the figures as Markdown tables."""

import compileall
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import CORPORA, SHARED

SUBJECTS = [
    module.name
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name != "harness" and not module.name.startswith("_")
]


def amount(value, unit):
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number}{'' if unit in ('%', '×', '') else ' '}{unit}"


def show(subject):
    print(f"\n## {subject}\n\n| Figure | Measured | Goal | Peer |\n|---|---|---|---|", flush=True)
    for figure in import_module(f"tests.benchmarks.{subject}").figures():
        bounds = (("≥", figure.at_least), ("≤", figure.at_most))
        goal = ", ".join(f"{sign} {amount(bound, figure.unit)}" for sign, bound in bounds if bound is not None)
        missed = "" if figure.met else " **missed**"
        print(f"| {figure.name} | {amount(figure.value, figure.unit)} | {goal}{missed} | {figure.peer} |", flush=True)


if __name__ == "__main__":
    subjects = sys.argv[1:] or SUBJECTS
    if unknown := set(subjects) - set(SUBJECTS):
        sys.exit(f"No benchmark {', '.join(unknown)}; there are {', '.join(SUBJECTS)}.")
    if not CORPORA.is_dir():
        sys.exit(f"Skipped: no corpora in {SHARED}; set WORKBENCH_SHARED.")
    compileall.compile_dir(Path(__file__).parents[2] / "workbench", quiet=1)  # as installing a wheel does
    if len(subjects) == 1:
        show(subjects[0])
    else:  # a process each, so that none inherits another's memory or warm caches
        sys.exit(max(subprocess.call([sys.executable, "-m", "tests.benchmarks", subject]) for subject in subjects))
