"""say who is speaking in sound files"""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.console import progress_bar, say, say_json, warn

if TYPE_CHECKING:
    from workbench.study.record import Run

_RUNNERS_UP = 3


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path)
    add("files", metavar="FILE", nargs="+")
    add("--run", metavar="ID", type=int, help="default: the latest")
    add("--word", metavar="W", default="", help="what is said, for models per word (default: the word that fits best)")
    add("--system", metavar="NAME", help="default: the run's last that trains on enrol and measure tokens")
    add("--json", action="store_true", help="print one JSON object")


def _offer_to_retrain(project: Path, run: "Run", rate: int) -> str:
    from workbench.study.recipe import built_in_recipes

    recipe = run.recipe.name if run.recipe.name in built_in_recipes() else "RECIPE"
    return f"retrain for it with: {shlex.join(['workbench', 'run', str(project), recipe])} --set features.rate={rate}"


def run(arguments: Namespace) -> int:
    from workbench.audio.files import read_sound
    from workbench.core.errors import WorkbenchError
    from workbench.core.parallel import parallel_map
    from workbench.report.answers import verdict
    from workbench.study.calibrating import open_to_calibrate
    from workbench.study.identify import Answer, Identifier

    with open_to_calibrate(arguments.project, arguments.run) as (project, chosen), progress_bar() as progress:
        identifier = Identifier(project, chosen, arguments.system, progress=progress)
    identifier.word_places(arguments.word)
    unreadable = []

    def answer_for(file: str) -> Answer:
        try:
            sound = read_sound(file)
        except WorkbenchError as error:
            unreadable.append(file)
            return Answer(refused=str(error).rstrip("."))
        if sound.warning:
            warn(f"Warning: {file}: {sound.warning}")
        answer = identifier.identify(sound.samples, sound.rate, arguments.word)
        if not answer.retrain_rate:
            return answer
        offer = _offer_to_retrain(arguments.project, identifier.run, answer.retrain_rate)
        return answer._replace(refused=f"{Path(file).name} does not fit: {answer.refused}; {offer}")

    with progress_bar() as progress:
        progress.stage("Identifying", len(arguments.files))
        answers = list(zip(arguments.files, parallel_map(answer_for, arguments.files, progress), strict=True))
    if arguments.json:
        files = [
            {"source": file, **answer._asdict(), "ranking": [each._asdict() for each in answer.ranking]}
            for file, answer in answers
        ]
        system, threshold = identifier.outcome.name, identifier.calibration.threshold
        say_json({"run": identifier.run.id, "system": system, "threshold": threshold, "files": files})
    for file, answer in () if arguments.json else answers:
        others = ", ".join(f"{each.speaker} {each.confidence:.0%}" for each in answer.ranking[1 : 1 + _RUNNERS_UP])
        said = verdict(answer, identifier)
        say(f"{file}: {said.rstrip('.') if answer.retrain_rate else said}" + (f" Next: {others}." if others else ""))
    return 1 if unreadable else 0
