"""What the File menu does."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from workbench.core.progress import Progress
from workbench.corpus.tokens import fingerprint
from workbench.gui.widgets import ask_for_files, ask_for_folder, ask_to_save, tell
from workbench.store.project import Project

if TYPE_CHECKING:
    from workbench.gui.window import Window

PROJECT_FORMAT = {".h5": "Project"}


def new_project(window: "Window", then: Callable[[], object] | None = None) -> None:
    def chosen(path: Path) -> None:
        if path.exists():
            tell(window, f"{path.name} exists already, and a project is never replaced. Open it, or choose a new name.")
        else:
            window.session.open(path, create=True, then=then)

    ask_to_save(window, "Where should the new project be kept?", "project", PROJECT_FORMAT, chosen, replaces=False)


def open_project(window: "Window") -> None:
    ask_for_files(window, "Open a project", "Projects (*.h5 *.hdf5)", lambda paths: window.session.open(paths[0]))


def open_demo(window: "Window", path: Path | None = None) -> None:
    from workbench.study.demo import prepare_demo

    session = window.session

    def prepare(project: Project, progress: Progress) -> None:
        prepare_demo(project, memo=session.memo, progress=progress)

    def opened() -> None:
        window.show_pane("Information")
        session.change("Preparing the demo", prepare)

    path = path or user_data_path("speaker-workbench", appauthor=False, ensure_exists=True) / "synthetic-demo.h5"
    session.open(path, create=True, then=opened)


def import_files(window: "Window", paths: Sequence[Path] = ()) -> None:
    from workbench.gui.importing.dialog import open_import_dialog

    window.session.with_project(lambda: open_import_dialog(window.session, window, paths))


def measure_files(window: "Window") -> None:
    from workbench.gui.voices.measure import open_measure_dialog

    open_measure_dialog(window.session, window)


def save_copy(window: "Window") -> None:
    def chosen(path: Path) -> None:
        window.session.change(
            f"Saving {path.name}",
            lambda project, progress: project.save_as(path, progress),
            lambda _: window.session.message.emit(f"Saved a copy as {path}"),
        )

    ask_to_save(window, "Save a copy of the project", "copy", PROJECT_FORMAT, chosen, replaces=False)


def compact(window: "Window") -> None:
    window.session.undo.clear()  # deleted audio goes for good
    window.session.change("Compacting", lambda project, progress: project.compact(progress))


def export_results(window: "Window") -> None:
    session = window.session
    project, run, tokens = session.project, session.run, session.tokens

    def export(folder: Path, progress: Progress) -> str:
        from workbench.report.export import export_run  # matplotlib takes long to import
        from workbench.study.calibrating import with_kept_calibrations

        assert project and run
        stale = run.fingerprint != fingerprint(tokens)
        written = export_run(with_kept_calibrations(project, run), folder, out_of_date=stale, progress=progress)
        return f"Wrote {len(written)} files to {folder}"

    def chosen(folder: Path) -> None:
        session.jobs.start("Exporting", lambda progress: export(folder, progress), session.message.emit)

    ask_for_folder(window, "Export tables, figures and report to a folder", chosen)
