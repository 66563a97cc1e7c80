"""What surrounds every page: the navigation, the logo, the disclaimer and the handling of errors."""

import json
import logging
import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from lungrisk.clinical.assessment import DISCLAIMER
from lungrisk.errors import LungRiskError
from lungrisk.exhibits.figures.style import CONFIG, ON_PAPER
from lungrisk.paths import ASSETS, ROOT
from lungrisk.ui import model, visitor
from lungrisk.ui.privacy import protect

#: For each section, the scripts in `pages/` and their titles. They have no icons, because Streamlit would
#: fetch a page's icon from Google to use as the favicon.
PAGES = {
    "": {"overview": "Overview"},
    "Clinic": {"patient": "Patient", "patient_list": "Patient list"},
    "Model": {"explanations": "Global explanations", "card": "Model card"},
    "Research": {
        "cohort": "Your cohort",
        "comparison": "Model comparison",
        "county": "County mortality",
        "ct": "CT slices",
    },
}
_HOME = "patient"
_STYLE = Path(__file__).with_suffix(".css").read_text("utf-8")
_SCRIPT = "{{const ON_PAPER = {}, CONFIG = {};\n{}}}".format(
    json.dumps(ON_PAPER), json.dumps(CONFIG), Path(__file__).with_name("charts.js").read_text("utf-8")
)
_navigating = ContextVar("navigating", default=False)


def script(page: str) -> Path:
    return ROOT / "pages" / f"{page}.py"


def navigate() -> None:
    """Show the navigation and run the page that the visitor chose."""
    protect()
    sections = {
        section: [
            st.Page(
                script(name), title=title, url_path="home" if name == _HOME else name, default=name == _HOME
            )
            for name, title in pages.items()
        ]
        for section, pages in PAGES.items()
    }
    # The default page lives at "/" only, so its own name needs a page as well.
    sections["Clinic"].append(st.Page(script(_HOME), title="Patient", visibility="hidden"))
    page = st.navigation(sections, position="top")
    icon = (ASSETS / "icon.svg").read_text()
    st.set_page_config(f"{page.title} · LungRisk", icon, layout="wide")
    st.logo((ASSETS / "logo.svg").read_text(), size="large")
    st.html(f"<style>{_STYLE}</style>")
    with st.container(horizontal=True, vertical_alignment="center", key="disclaimer"):
        st.caption(DISCLAIMER, width="content")
        st.html(f"<script>{visitor.script()}{_SCRIPT}</script>", unsafe_allow_javascript=True)
        if model.own_bundle():
            st.button(
                "Using your model. Switch back",
                on_click=model.use,
                args=(None,),
                size="small",
                icon=":material/undo:",
            )
    if model.was_lost():
        st.warning(
            "Your model is no longer in the server’s memory, so these pages use the server’s model again.",
            icon=":material/warning:",
        )
    token = _navigating.set(True)
    try:
        with errors_shown():
            page.run()
    finally:
        _navigating.reset(token)


def enter() -> None:
    """Every page starts with this. Streamlit skips `app.py` if the first visit is to an inner page."""
    if not _navigating.get():
        navigate()
        st.stop()


@contextmanager
def title_row(title: str) -> Iterator[None]:
    """The page's title, with its controls on the right."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.title(title, anchor=False, width="content")
        st.space("stretch")
        yield


def plain(text: object) -> str:
    """A user's text, escaped so that Markdown shows it as it is."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Streamlit finds addresses and `:shortcodes:` after unescaping, unless a word joiner splits them.
    return re.sub(r"(?<=\\[:@])(?=\S)|(?<=www)(?=\\\.)", "\u2060", escaped)


def _show_error(message: str) -> None:
    st.error(plain(message), icon=":material/error:")


@contextmanager
def errors_shown(show: Callable[[str], None] = _show_error) -> Iterator[None]:
    """Show a `LungRiskError`, by default in place. Log any other without its message, which may quote a patient."""
    try:
        yield
    except LungRiskError as error:
        show(str(error))
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger("lungrisk").error("%s at\n%s", type(error).__name__, frames)
        show("LungRisk could not show this. The server's log says where it failed.")
