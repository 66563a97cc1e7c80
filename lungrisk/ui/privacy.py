"""Two things that Streamlit does by default, has no setting for, and must not do here.

Both are stopped by changing a library's own parts, which an upgrade could undo. So no upload is taken unless
the changes are seen to hold.
"""

import asyncio
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import streamlit as st
from starlette import formparsers
from starlette.datastructures import UploadFile
from starlette.requests import Request

_ADDRESSES, _LOOK_UPS = "streamlit.net_util", ("get_external_ip", "get_internal_ip")
_PROBE_BYTES = 3 * 2**20


def _no_address() -> None:
    return None


def protect() -> None:
    # It asks a public service for this machine's address when a foreign origin connects.
    for name in _LOOK_UPS:
        if hasattr(addresses := _addresses(), name):
            setattr(addresses, name, _no_address)
    # It passes any upload over 1 MB through a temporary file.
    if parser := getattr(formparsers, "MultiPartParser", None):
        parser.spool_max_size = sys.maxsize


def _addresses() -> Any:
    return import_module(_ADDRESSES) if find_spec(_ADDRESSES) else None


async def _stays_in_memory() -> bool:
    """Whether a large upload of zeros, parsed as the server parses one, gets no file."""
    head = b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'

    async def receive() -> dict[str, Any]:
        return {"type": "http.request", "body": head + bytes(_PROBE_BYTES) + b"\r\n--b--\r\n"}

    request = Request(
        {"type": "http", "headers": [(b"content-type", b"multipart/form-data; boundary=b")]}, receive
    )
    async with request.form() as form:
        return isinstance(upload := form["f"], UploadFile) and upload.file.name is None


@cache
def is_protected() -> bool:
    return all(getattr(_addresses(), name, None) is _no_address for name in _LOOK_UPS) and asyncio.run(
        _stays_in_memory()
    )


def file_uploader(label: str, types: list[str] | str, **options: Any) -> Any:
    """In place of Streamlit's, everywhere."""
    if is_protected():
        return st.file_uploader(label, types, **options)
    st.error(
        "Uploads are off: with these versions of Streamlit and Starlette, LungRisk cannot keep a file in memory and on "
        "this machine. Reinstall LungRisk, which brings the versions that it was tested with.",
        icon=":material/lock:",
    )
    return None
