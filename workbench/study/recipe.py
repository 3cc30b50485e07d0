"""A recipe: the data that says which systems a study compares."""

import copy
import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec
import tomli_w
from msgspec import Meta, Struct

from workbench.core.errors import WorkbenchError
from workbench.core.settings import Seed
from workbench.corpus.text_files import read_text
from workbench.models.vq import VQ
from workbench.study.kinds import AnyFeatures, AnyModel
from workbench.study.spectral import MFCC

Tree = dict[str, Any]
Weighting = Literal["none", "A", "B1", "B2", "C1", "C2"]
Weights = tuple[Annotated[float, Meta(ge=0, le=1e9)], ...]
Share = Annotated[float, Meta(ge=0, le=100)]
_FOLDER = files("workbench") / "resources" / "recipes"
_KINDS = {"features": get_args(AnyFeatures), "model": get_args(AnyModel) or (AnyModel,)}


class System(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    features: AnyFeatures = MFCC()
    model: AnyModel = VQ()
    train: Literal["enrol", "enrol+measure"] = "enrol"
    weighting: Weighting = "none"
    weights: Weights | dict[str, Weights] = ()  # instead of a weighting: one row, or one for each speaker

    def __post_init__(self) -> None:
        if self.weights and self.weighting != "none":
            raise ValueError("A system has either a weighting or weights, not both")


class SplitSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    by: Annotated[
        Literal["auto", "sessions", "repetitions"],
        Meta(title="Split by", description="auto keeps the tokens' roles, else uses sessions, else repetitions."),
    ] = "auto"
    shares: tuple[Share, Share, Share] = (40.0, 30.0, 30.0)  # of the repetitions: enrol, measure, test
    enrol_tokens: Annotated[
        int, Meta(ge=0, le=100_000, title="Enrol tokens", description="The most for each model; 0 takes them all.")
    ] = 0


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str = "study"
    description: str = ""
    use_words: Annotated[
        bool, Meta(title="A model per word", description="Off, or without word labels, each speaker has one model.")
    ] = True
    information: str = ""  # the system whose features and model NIDD, NIER and NRER describe
    by_sex: bool = False  # also let each sex compete alone
    populations: tuple[Annotated[int, Meta(ge=2)], ...] = ()
    calibrate: Annotated[
        bool, Meta(title="Calibrate now", description="Otherwise it is done when you first identify or verify.")
    ] = False
    false_alarms: Annotated[
        float, Meta(ge=0, le=0.5, title="False alarms", description="The share of strangers who may be given a name.")
    ] = 0.03
    seed: Seed = 0
    split: SplitSettings = SplitSettings()
    systems: Annotated[dict[str, System], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.information and self.information not in self.systems:
            raise ValueError(f"information names {self.information!r}, which is none of the systems")
        if min(self.split.shares[0], self.split.shares[2]) <= 0:
            raise ValueError("split.shares must give enrol and test more than nothing")

    @property
    def needs_information(self) -> bool:
        return bool(self.information) or any(system.weighting not in ("none", "A") for system in self.systems.values())


def built_in_recipes() -> list[str]:
    names = sorted(file.name.removesuffix(".toml") for file in _FOLDER.iterdir())
    return sorted(names, key=lambda name: name != "enhancement")


def recipe_tree(source: str | Path) -> Tree:
    """A built-in recipe or a TOML file, as written."""
    if source in built_in_recipes():
        return tomllib.loads((_FOLDER / f"{source}.toml").read_text("utf-8"))
    if not Path(source).is_file():
        raise WorkbenchError(f"{source} is neither a file nor a built-in recipe ({', '.join(built_in_recipes())}).")
    try:
        return {"name": Path(source).stem} | tomllib.loads(read_text(Path(source)))
    except tomllib.TOMLDecodeError as error:
        raise WorkbenchError(f"{source} is not valid TOML: {error}") from None


def _fields(section: str, kind: object) -> Iterable[str]:
    return next((each.__struct_fields__ for each in _KINDS[section] if each.__struct_config__.tag == kind), ())


def _merged(section: str, base: Tree, changes: Tree) -> Tree:
    """A change of kind keeps only the settings that the new kind has too."""
    if changes.get("kind", base["kind"]) != base["kind"]:
        base = {key: value for key, value in base.items() if key in _fields(section, changes["kind"])}
    return base | changes


def _spell_out(tree: Tree) -> Tree:
    """Give each system the recipe's own [features] and [model], beneath whatever it says itself."""
    tree = copy.deepcopy(tree)
    for section, kind in (("features", "mfcc"), ("model", "vq")):
        shared = {"kind": kind} | tree.pop(section, {})
        for system in tree.setdefault("systems", {"baseline": {}}).values():
            system[section] = _merged(section, shared, system.get(section, {}))
    return tree


def _change(tree: Tree, path: list[str], value: object) -> None:
    if path[0] in _KINDS and len(path) == 2:
        # A setting of features or model reaches each system that has it; if none does, the check will say so.
        section, key = path
        systems = list(tree["systems"].values())
        having = [system for system in systems if key in _fields(section, system[section]["kind"])]
        for system in having or systems:
            system[section] = _merged(section, system[section], {key: value})
    elif path[0] == "systems" and len(path) > 2:
        if path[1] not in tree["systems"]:
            raise WorkbenchError(f"There is no system {path[1]}; the recipe has {', '.join(tree['systems'])}.")
        system = tree["systems"][path[1]]
        _change({"systems": {"": system}} if path[2] in _KINDS else system, path[2:], value)
    elif len(path) > 1:
        _change(tree.setdefault(path[0], {}), path[1:], value)
    else:
        tree[path[0]] = value


def load_recipe(source: str | Path | Recipe, settings: Mapping[Any, object] | None = None) -> Recipe:
    """A built-in name, a TOML file or a recipe, with `settings` such as {"model.codewords": 64} applied.

    A key may also be a tuple of its parts, for a system with a dot in its name.
    """
    tree = msgspec.to_builtins(source) if isinstance(source, Recipe) else recipe_tree(source)
    try:
        tree = _spell_out(tree)
        changes = [
            (key.split(".") if isinstance(key, str) else list(key), value) for key, value in (settings or {}).items()
        ]
        for path, value in sorted(changes, key=lambda change: change[0][-1] != "kind"):
            _change(tree, path, value)
        return msgspec.convert(tree, Recipe)
    except msgspec.ValidationError as error:
        cause = (
            str(error)
            .replace("$.systems[...].", "")
            .replace("$.", "")
            .replace("Object contains unknown field", "No setting is called")
        )
        raise WorkbenchError(f"The recipe cannot be used. {cause}.") from None
    except (TypeError, AttributeError, KeyError):
        raise WorkbenchError(
            "The recipe cannot be used. features, model, split and each system must be tables."
        ) from None


def as_toml(recipe: Recipe) -> str:
    """With every setting spelt out, so that it gives the same numbers whatever later defaults are."""
    tree = msgspec.to_builtins(recipe)
    first = next(iter(tree["systems"].values()))
    for section in _KINDS:
        tree[section] = first[section]
        for system in tree["systems"].values():
            if system[section] == tree[section]:
                del system[section]
    tree["systems"] = tree.pop("systems")
    return tomli_w.dumps(tree)
