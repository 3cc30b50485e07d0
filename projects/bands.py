"""Which frequency bands tell speakers apart? `python bands.py [MANIFEST]`; without one, the voices are synthetic."""

import sys
from pathlib import Path

import workbench

with workbench.Project("bands.h5", create=True) as project:
    if sys.argv[1:]:
        workbench.import_sources(project, sys.argv[1:])
    elif not project.tokens:
        project.add(workbench.synthetic_corpus(speakers=8, sessions=5))
    run = workbench.run_study(project, workbench.load_recipe(Path(__file__).with_suffix(".toml")))

for band, nidd in zip(run.information.parts, workbench.profiles(run)["NIDD"].mean(axis=0), strict=True):
    print(f"{band:>10} Hz  {nidd:+.3f}")
for result in workbench.results(run):
    print(f"{result.system}: {result.errors} errors in {result.trials} trials")
workbench.export_run(run, "bands")
