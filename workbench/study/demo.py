"""The demo: synthetic speakers, and the thesis's study on them."""

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.synthetic import synthetic_corpus
from workbench.store.project import Project
from workbench.study.engine import run_study
from workbench.study.memo import Memo
from workbench.study.recipe import load_recipe
from workbench.study.record import Run, load_run

NOTICE = "The demo's 16 voices are synthetic: its figures say nothing about real speakers."


def prepare_demo(project: Project, *, memo: Memo | None = None, progress: Progress | None = None) -> Run:
    """Fill an empty project and run the study; a demo that has been run before is left as it is."""
    progress = progress or Progress()
    if not project.setting("demo"):
        if project.tokens:
            raise WorkbenchError(f"{project.path.name} holds other tokens. Give the demo a project of its own.")
        progress.stage("Synthesising voices")
        with project.together():
            project.add(progress.over(synthetic_corpus(sessions=5, repetitions=3)))
            project.set_setting("demo", True)
    if project.runs:
        return load_run(project)
    return run_study(project, load_recipe("enhancement", {"name": "synthetic demo"}), memo=memo, progress=progress)
