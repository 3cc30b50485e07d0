import re
from pathlib import Path

import pytest

from workbench.study.recipe import load_recipe

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("docs/python.md", "python")[0], names)
    assert names["nidd"].shape == names["ranks"].shape == (4, 15)
    assert "control" in capsys.readouterr().out


def test_the_recipe_example_loads(tmp_path):
    (tmp_path / "example.toml").write_text(blocks("docs/commands.md", "toml")[0])
    systems = load_recipe(tmp_path / "example.toml").systems
    assert [system.model.codewords for system in systems.values()] == [16, 16, 16, 32]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
