"""The list of a project's runs."""

from collections.abc import Sequence

from workbench.report.tables import Table
from workbench.store.project import RunInfo


def history_table(runs: Sequence[RunInfo], corpus_fingerprint: str) -> Table:
    def errors(run: RunInfo) -> str:
        overall = {result["system"]: result for result in run.summary["results"] if result["group"] == "all"}
        return ", ".join(f"{name} {100 * r['errors'] / r['trials']:.2f}" for name, r in overall.items())

    rows = [
        (
            run.id,
            run.summary["recipe"],
            run.created[:16].replace("T", " "),
            "current" if run.summary["fingerprint"] == corpus_fingerprint else "out of date",
            max(result["trials"] for result in run.summary["results"]),
            errors(run),
        )
        for run in runs
    ]
    return Table("runs", "Runs", ("run", "recipe", "made", "state", "trials", "error %"), rows)
