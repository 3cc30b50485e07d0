"""run a study and save it in the project"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.console import progress_bar, say, say_json, say_table, warn

if TYPE_CHECKING:
    from workbench.study.record import Run


def setting(text: str) -> tuple[str, object]:
    """KEY=VALUE, where the value is TOML or else plain text."""
    import tomllib

    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, {"True": True, "False": False}.get(value, value)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    parser.add_argument("recipe", metavar="RECIPE", help="enhancement, acoustic-parameters, best, or a TOML file")
    parser.add_argument(
        "--set",
        metavar="KEY=VALUE",
        type=setting,
        action="append",
        default=[],
        dest="settings",
        help="change a setting, such as model.codewords=64 or features.kind=lpcc",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def show_run(run: "Run", as_json: bool) -> None:
    from workbench.study.information import profiles
    from workbench.study.results import results

    design, found = run.design, results(run)
    warn("\n".join([design.in_words, *design.notes]))
    if not as_json:
        say(f"Run {run.id}: {run.recipe.name}")
        header = ("system", "group", "population", "errors", "trials", "error %")
        say_table(header, [(*result, 100 * result.errors / result.trials) for result in found])
        return
    information = (
        {
            measure: {
                "columns": run.information.parts,
                "speakers": dict(zip(design.speakers, values.tolist(), strict=True)),
            }
            for measure, values in profiles(run).items()
        }
        if run.information
        else {}
    )
    results_found = [result._asdict() for result in found]
    say_json(
        {
            "run": run.id,
            "results": results_found,
            "information": information,
            "split": design.rule,
            "notes": design.notes,
        }
    )


def run(arguments: Namespace) -> int:
    from workbench.store.project import Project
    from workbench.study.engine import run_study
    from workbench.study.recipe import load_recipe

    recipe = load_recipe(arguments.recipe, dict(arguments.settings))
    with Project(arguments.project) as project, progress_bar() as progress:
        made = run_study(project, recipe, progress=progress)
    show_run(made, arguments.json)
    return 0
