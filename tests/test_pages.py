"""Every tab of every page runs."""

import json
import re

import pytest
from streamlit.testing.v1 import AppTest

from lungrisk.paths import ROOT
from lungrisk.ui import model, visitor
from lungrisk.ui.shell import PAGES


def opened(page):
    return (
        AppTest.from_file(str(ROOT / "app.py"), default_timeout=60)
        .run()
        .switch_page(f"pages/{page}.py")
        .run()
    )


def texts_of_every_tab(page, **state):
    app, texts = opened(page), []
    for name, value in state.items():
        app.session_state[name] = value
    for tab in [tab.label for tab in app.run().tabs]:
        app.session_state[f"{page}_tab"] = tab
        texts += [element.value for kind in (app.run().markdown, app.header) for element in kind]
        assert not app.error and not app.exception, tab
    return " ".join(texts).replace("\\", "")


@pytest.mark.parametrize("page", [page for section in PAGES.values() for page in section])
def test_every_tab_runs(page):
    app = opened(page)
    if page == "patient":
        next(button for button in app.button if button.label == "Smoker with a cough").click().run()
    for tab in [tab.label for tab in app.tabs] or [None]:
        app.session_state[f"{page}_tab"] = tab
        app.run()
        assert not app.exception and not any("LungRisk could not" in error.value for error in app.error), tab
        assert "not a validated medical device" in app.main.caption[0].value
        charts = app.get("plotly_chart")
        assert all(json.loads(chart.proto.spec)["data"] for chart in charts)
        assert page == "patient" or len(app.get("download_button")) >= len(charts)
        assert not any(
            re.search(r"[a-z](Error|Exception)\b", str(table.value.to_numpy())) for table in app.dataframe
        )


def test_a_visitor_whose_model_has_expired_is_told_so_after_a_reload(monkeypatch):
    monkeypatch.setattr(visitor, "name", lambda: "returning")
    assert not opened("patient").warning
    monkeypatch.setitem(model._chosen, "returning", lambda: None)
    assert "Your model is no longer" in opened("patient").warning[0].value
