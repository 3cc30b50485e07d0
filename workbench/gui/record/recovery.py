"""Bringing in the takes that a crash left beside a project."""

import time

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.text import counted
from workbench.gui.session import Session
from workbench.store.project import Project
from workbench.store.take_files import left_behind


def recover_takes(session: Session) -> None:
    """Call it when a project has been opened."""
    opened_ns = time.time_ns()

    def recover(project: Project, _: Progress) -> tuple[int, list[str]]:
        recovered, failures = 0, []
        for path in left_behind(project.path, opened_ns):
            from workbench.store.takes import commit_take  # numba takes long to import

            try:
                take = commit_take(project, path)
                recovered += bool(take and take.token)
            except (WorkbenchError, OSError) as error:
                failures.append(str(error))
        return recovered, failures

    def report(result: tuple[int, list[str]]) -> None:
        recovered, failures = result
        if recovered:
            session.message.emit(f"Recovered {counted(recovered, 'take')} from a sitting that ended abruptly")
        if failures:
            session.failed.emit("\n".join(dict.fromkeys(failures)))

    if session.project and not session.project.read_only:
        session.change("", recover, report)
