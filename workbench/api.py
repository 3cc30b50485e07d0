"""The names that scripts can rely on, as `workbench.NAME`. docs/python.md describes them."""

from workbench.audio.files import read_sound
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.synthetic import synthetic_corpus
from workbench.corpus.tokens import Token
from workbench.dsp.measures import TrackSettings
from workbench.dsp.tracks import measure
from workbench.report.export import export_run
from workbench.report.measuring import Measuring, measure_files
from workbench.store.importing import import_sources
from workbench.store.project import Project
from workbench.study.calibrating import calibrated
from workbench.study.channel import check_channels
from workbench.study.engine import run_study
from workbench.study.identify import Identifier
from workbench.study.information import profiles
from workbench.study.memo import Memo
from workbench.study.recipe import load_recipe
from workbench.study.record import load_run
from workbench.study.results import results
from workbench.study.trials import sweep
from workbench.study.verification import verify

__all__ = [
    "Cancelled",
    "Identifier",
    "Measuring",
    "Memo",
    "Progress",
    "Project",
    "Token",
    "TrackSettings",
    "WorkbenchError",
    "calibrated",
    "check_channels",
    "export_run",
    "import_sources",
    "load_recipe",
    "load_run",
    "measure",
    "measure_files",
    "profiles",
    "read_sound",
    "results",
    "run_study",
    "sweep",
    "synthetic_corpus",
    "verify",
]
