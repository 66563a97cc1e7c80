"""Uploads stay in memory and no address is looked up; and if either stops holding, no upload is taken."""

import importlib
import re
import socket

import pytest
import requests
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server import server_util

from lungrisk.paths import ROOT
from lungrisk.ui import privacy, shell
from tests.test_pages import opened


@pytest.fixture
def unprotected(monkeypatch):
    """The libraries as they come."""
    importlib.reload(net_util)
    monkeypatch.setattr(MultiPartParser, "spool_max_size", 2**20)
    privacy.is_protected.cache_clear()
    yield
    privacy.is_protected.cache_clear()


def test_a_foreign_origin_causes_no_look_up(unprotected, monkeypatch):
    tried = []

    def refuse(*arguments, **options):
        tried.append(arguments)
        raise OSError

    monkeypatch.setattr(requests, "get", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid") and tried
    tried.clear()
    privacy.protect()
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid") and not tried


@pytest.mark.parametrize("undone", [None, "spooling", "addresses"])
def test_an_upload_is_taken_only_while_both_changes_hold(unprotected, monkeypatch, undone):
    def protect():
        privacy.protect()
        if undone == "spooling":
            MultiPartParser.spool_max_size = 2**20
        if undone == "addresses":
            monkeypatch.delattr(net_util, "get_external_ip", raising=False)

    monkeypatch.setattr(shell, "protect", protect)
    app = opened("patient_list")
    assert len(app.get("file_uploader")) == (undone is None)
    assert ["Uploads are off" in error.value for error in app.error] == [True] * (undone is not None)


def test_no_page_has_an_uploader_of_its_own():
    sources = [*(ROOT / "lungrisk").rglob("*.py"), *(ROOT / "pages").glob("*.py")]
    assert [path.name for path in sources if re.search(r"\bst\.file_uploader", path.read_text("utf-8"))] == [
        "privacy.py"
    ]
