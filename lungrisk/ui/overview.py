"""The story in five screens: each a picture, two sentences and a link to the page behind it."""

from collections.abc import Callable
from html import escape

import streamlit as st

from lungrisk.clinical.assessment import assess
from lungrisk.exhibits import story
from lungrisk.exhibits.exhibit import Exhibit
from lungrisk.paths import MODELS
from lungrisk.ui import charts, cohorts
from lungrisk.ui.examples import EXAMPLES
from lungrisk.ui.results import STYLE, card_html, plan_html
from lungrisk.ui.runs import SHIPPED
from lungrisk.ui.shell import script

KEY = "overview_tab"


def _patient() -> None:
    answers = EXAMPLES["Smoker with a cough"]
    found = assess(answers, MODELS)
    st.header("A patient assessed", anchor=False)
    st.markdown(
        f"An invented man of {answers['age']} smokes, and has a cough, breathlessness and chest pain. The guideline’s plan "
        f"comes first, and then his chance of lung cancer within a year: {escape(found.chance_text)}."
    )
    st.html(
        f"<style>{STYLE}</style>{plan_html(found.plan)}<div class='cards'>{card_html(found.results[0])}</div>"
    )


def _screen(picture: Callable[[], None], page: str, label: str, **address: str) -> Callable[[], None]:
    def show() -> None:
        titles = list(VIEWS)
        following = titles[titles.index(st.session_state.get(KEY) or titles[0]) + 1 :]
        with st.container(key="story", gap="xsmall"):
            picture()
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.page_link(script(page), label=label, icon=":material/open_in_new:", query_params=address)
            if following:
                st.button(
                    "Next", on_click=st.session_state.update, args=({KEY: following[0]},), shortcut="Right"
                )

    return show


def _chart(exhibit: Callable[[], Exhibit]) -> Callable[[], None]:
    return lambda: charts.show(exhibit())


_SURVEY = {cohorts.PARAMETER: cohorts.USUAL}
VIEWS: dict[str, Callable[[], None]] = {
    "1. A patient": _screen(_patient, "patient", "Assess a patient"),
    "2. The stack": _screen(_chart(story.stack), "explanations", "See what drives it", **_SURVEY),
    "3. Leakage": _screen(
        _chart(story.accuracy),
        "comparison",
        "See it for any model",
        comparison_tab="Leakage",
        run=SHIPPED,
        **_SURVEY,
    ),
    "4. Real patients": _screen(
        _chart(story.real_patients), "card", "See its model card", cohort=cohorts.NODULES
    ),
    "5. Counties": _screen(_chart(story.mortality), "county", "Explore the counties", county_tab="Clusters"),
}
