import pytest

from workbench.core.errors import WorkbenchError
from workbench.study.recipe import as_toml, built_in_recipes, load_recipe


@pytest.mark.parametrize("name", built_in_recipes())
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_survives_toml(tmp_path, name, encoding):
    recipe = load_recipe(name, {"description": '王 "quoted"'})
    (tmp_path / "recipe.toml").write_text(as_toml(recipe), encoding)
    assert load_recipe(tmp_path / "recipe.toml") == recipe


def test_a_setting_reaches_the_systems_that_have_it():
    recipe = load_recipe("acoustic-parameters", {"features.coefficients": 9, "systems.MFCC26.model.components": 4})
    assert [len(system.features.names()) for system in recipe.systems.values()] == [8, 18, 27]
    assert [system.model.components for system in recipe.systems.values()] == [32, 4, 32]


def test_a_change_of_kind_keeps_what_both_kinds_have_in_any_order():
    features = (
        load_recipe("enhancement", {"features.order": 9, "features.rate": 8000, "features.kind": "lpcc"})
        .systems["A"]
        .features
    )
    assert (features.kind, features.order, features.rate) == ("lpcc", 9, 8000)


def test_the_least_recipe_is_a_baseline(tmp_path):
    (tmp_path / "mine.toml").write_text("[model]\ncodewords = 8")
    recipe = load_recipe(tmp_path / "mine.toml")
    assert (recipe.name, recipe.systems["baseline"].model.codewords) == ("mine", 8)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model.codeword": 3}, "codeword"),
        ({"model.codewords": 0}, ">= 1 - at `model.codewords`"),
        ({"model.codewords": "many"}, "model.codewords"),
        ({"features.kind": "plp"}, "plp"),
        ({"features.coefficients": 20}, "at most 19"),
        ({"features.low_hz": 9000}, "upper edge"),
        ({"systems.Z.train": "enrol"}, "no system Z"),
        ({"systems.A.train": "test"}, "'test'"),
        ({"name.x": 1}, "tables"),
        ({"information": "Z"}, "none of the systems"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(WorkbenchError, match=cause):
        load_recipe("enhancement", settings)
