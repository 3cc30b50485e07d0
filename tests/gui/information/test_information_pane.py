import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.gui.driving import click, open_project, place_in, settle
from workbench.study.information import profiles
from workbench.study.recipe import load_recipe


@pytest.mark.parametrize("title", ["Information", "Errors"])
def test_every_view_shows_something(qtbot, window, studied, title):
    open_project(qtbot, window.session, studied)
    window.session.run_recipe(load_recipe("enhancement", {"by_sex": True, "populations": [2]}))
    gallery, shown = window.show_pane(title).gallery, set()
    for place in range(gallery.tabs.count()):
        settle(qtbot, window.session)
        qtbot.mouseClick(gallery.tabs, Qt.MouseButton.LeftButton, pos=gallery.tabs.tabRect(place).center())
        settle(qtbot, window.session)
        window.grab()
        shown.add((type(gallery.display.shown), gallery.display.shown.name))
    assert len(shown) == gallery.tabs.count() - (title == "Errors")  # the editor has a display of its own


def test_a_click_on_the_heat_map_shows_that_speakers_bars(qtbot, window, studied):
    open_project(qtbot, window.session, studied)
    gallery, run = window.show_pane("Information").gallery, window.session.run
    gallery.show_view("Heat map")
    settle(qtbot, window.session)
    view = gallery.display.chart_view
    qtbot.mouseClick(view.canvas.viewport(), Qt.MouseButton.LeftButton, pos=place_in(view, 3, 4))
    settle(qtbot, window.session)
    assert window.session.speaker == run.design.speakers[4]
    np.testing.assert_allclose(gallery.display.shown.panels[0].layers[0].y, profiles(run)["NIDD"][4])


def test_a_run_without_information_offers_to_measure_it(qtbot, window, studied):
    open_project(qtbot, window.session, studied)
    window.session.run_recipe(load_recipe("enhancement", {"information": ""}))
    pane = window.show_pane("Information")
    settle(qtbot, window.session)
    click(qtbot, pane, "Run again, measuring baseline")
    settle(qtbot, window.session)
    assert pane.gallery.isVisible() and window.session.run.information
