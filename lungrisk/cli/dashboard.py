"""`lungrisk`: the dashboard."""

import threading
from argparse import Namespace
from contextlib import suppress
from importlib import import_module

from streamlit.web import cli as streamlit

import lungrisk
from lungrisk.paths import ROOT
from lungrisk.ui.privacy import keep_data_in_memory_and_local

#: By then the server is listening, and a browser is busy loading Streamlit's own code.
_WARM_UP_DELAY = 0.3


def _warm_up() -> None:
    with suppress(lungrisk.LungRiskError):  # The page will show it.
        lungrisk.assess({"age": 60}).results  # noqa: B018 - reading it prepares LIME.
    import_module("lungrisk.ui.patient.page")


def run(arguments: Namespace) -> None:
    if "model" in arguments:
        from lungrisk.scoring.bundle import load_bundle

        load_bundle()  # A bad bundle is reported here, before a browser opens.
    keep_data_in_memory_and_local()
    warming = threading.Timer(_WARM_UP_DELAY, _warm_up)
    warming.daemon = True
    warming.start()
    port = ["--server.port", str(arguments.port)] if arguments.port else []
    streamlit.main(["run", str(ROOT / "app.py"), *port], prog_name="streamlit")
