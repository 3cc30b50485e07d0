"""try one setting at several values, on the measure tokens"""

from argparse import ArgumentParser, Namespace

from workbench.cli import run as run_command
from workbench.cli.console import progress_bar, say_json, say_table


def number(text: str) -> float:
    return int(text) if text.isdigit() else float(text)


def configure(parser: ArgumentParser) -> None:
    run_command.configure(parser)
    parser.add_argument("setting", metavar="KEY", help="such as model.codewords or split.enrol_tokens")
    parser.add_argument("values", metavar="VALUE", type=number, nargs="+")
    parser.add_argument("--system", default="", help="which of the recipe's systems (default: the first)")


def run(arguments: Namespace) -> int:
    from workbench.report.error_charts import sweep_table
    from workbench.store.project import Project
    from workbench.study.recipe import load_recipe
    from workbench.study.trials import sweep

    recipe = load_recipe(arguments.recipe, dict(arguments.settings))
    with Project(arguments.project, read_only=True) as project, progress_bar() as progress:
        swept = sweep(project, recipe, arguments.setting, arguments.values, system=arguments.system, progress=progress)
    table = sweep_table(swept)
    if arguments.json:
        keys = ("value", "trials", "error_percent", "low", "high")
        say_json(
            {
                "system": swept.system,
                "setting": swept.setting,
                "points": [dict(zip(keys, row, strict=True)) for row in table.rows],
            }
        )
    else:
        say_table(table.header, table.rows)
    return 0
