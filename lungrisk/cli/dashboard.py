"""`lungrisk`: the dashboard."""

from argparse import Namespace

from streamlit.web import cli as streamlit

from lungrisk.paths import ROOT
from lungrisk.scoring.bundle import load_bundle
from lungrisk.ui.privacy import keep_data_in_memory_and_local


def run(arguments: Namespace) -> None:
    load_bundle()  # A bad `--model` is reported here, before a browser opens.
    keep_data_in_memory_and_local()
    port = ["--server.port", str(arguments.port)] if arguments.port else []
    streamlit.main(["run", str(ROOT / "app.py"), *port], prog_name="streamlit")
