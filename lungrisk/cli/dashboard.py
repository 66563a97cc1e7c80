"""`lungrisk`: the dashboard."""

import runpy
import sys
import threading
from argparse import Namespace
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import lungrisk
from lungrisk.paths import ROOT
from lungrisk.ui import model
from lungrisk.ui.privacy import protect

#: By then the server is listening, and a browser is busy loading Streamlit's own code.
_WARM_UP_DELAY = 0.3


def _warm_up(folder: Path | None) -> None:
    with suppress(lungrisk.LungRiskError):  # The page will show it.
        lungrisk.assess({"age": 60}, folder).results  # noqa: B018 - reading it prepares LIME.
    import_module("lungrisk.ui.patient.page")


def run(arguments: Namespace) -> None:
    if arguments.model:
        # A bad bundle is reported here, before a browser opens.
        lungrisk.assess({"age": 60}, arguments.model)
    model.serve(arguments.model)
    protect()
    warming = threading.Timer(_WARM_UP_DELAY, _warm_up, [arguments.model and arguments.model.resolve()])
    warming.daemon = True
    warming.start()
    port = ["--server.port", str(arguments.port)] if arguments.port else []
    sys.argv = ["streamlit", "run", str(ROOT / "app.py"), *port]
    runpy.run_module("streamlit", run_name="__main__")
