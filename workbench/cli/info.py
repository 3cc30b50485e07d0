"""list a project's speakers, tokens, runs and problems"""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.console import say, say_json, say_table
from workbench.core.text import counted

if TYPE_CHECKING:
    from workbench.store.project import Project

_TOKEN_KEYS = (
    "source",
    "start_s",
    "speaker",
    "word",
    "session",
    "sex",
    "role",
    "rate",
    "seconds",
    "labels",
    "excluded",
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _say_speakers(project: "Project") -> None:
    from natsort import natsorted

    tokens = defaultdict(list)
    for token in project.tokens:
        tokens[token.speaker].append(token)
    rows = [
        (
            name or "(none)",
            project.speakers[name].sex if name else "",
            len(own := tokens[name]),
            len({token.word for token in own} - {""}),
            len({token.session for token in own} - {""}),
            float(sum(token.seconds for token in own)),
        )
        for name in natsorted({*project.speakers, *tokens})
    ]
    named = len(project.speakers.keys() - {""})
    say(f"{project.path.name}: {counted(named, 'speaker')}, {counted(len(project.tokens), 'token')}\n")
    say_table(("speaker", "sex", "tokens", "words", "sessions", "seconds"), rows)


def run(arguments: Namespace) -> int:
    from workbench.corpus.health import check
    from workbench.corpus.tokens import fingerprint
    from workbench.report.history import history_table
    from workbench.store.project import Project

    with Project(arguments.project, read_only=True) as project:
        problems, corpus = check(project.tokens, project.levels), fingerprint(project.tokens)
    if arguments.json:
        tokens = [{"token": token.id} | {key: getattr(token, key) for key in _TOKEN_KEYS} for token in project.tokens]
        runs = [
            {"run": run.id, "created": run.created, "out_of_date": run.summary["fingerprint"] != corpus}
            | {key: run.summary[key] for key in ("recipe", "results")}
            for run in project.runs
        ]
        speakers = [speaker for name, speaker in project.speakers.items() if name]
        say_json({"tokens": tokens, "runs": runs, "speakers": speakers, "problems": problems})
        return 0
    _say_speakers(project)
    if project.runs:
        history = history_table(project.runs, corpus)
        say("")
        say_table(history.header, history.rows)
    say("\nProblems:" if problems else "\nNo problems found.")
    for problem in problems:
        say(f"- {problem.message}")
    return 0
