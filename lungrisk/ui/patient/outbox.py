"""Handing a file or some text to the browser. outbox.js saves or copies it.

A download button fixes its content when it is drawn, which can be before the last key was typed. So a record is made
in its button's callback, which runs with everything typed until the click. It then waits here, outside the panel
that holds the button, so that closing the panel or clearing the form cannot lose it.
"""

import base64
import json
import secrets
import time

import streamlit as st

_WAITING, FRAGMENT = "outbox_parcels", "outbox"
#: A redraw can be cut short, so a parcel is sent with each one for this long. The browser takes it only once.
_SECONDS = 20


def _post(**parcel: str) -> None:
    parcel["token"] = secrets.token_hex(8)
    st.session_state.setdefault(_WAITING, []).append((time.monotonic(), parcel))


def _encoded(content: bytes) -> str:
    """Return the content in letters and digits, so that nothing in it can end the script that carries it."""
    return base64.b64encode(content).decode()


def save(name: str, media_type: str, content: bytes) -> None:
    """Have the browser download a file."""
    _post(task="save", name=name, type=media_type, content=_encoded(content))


def copy(text: str) -> None:
    """Have the browser put text on the clipboard."""
    _post(task="copy", content=_encoded(text.encode()))


def refuse(message: str) -> None:
    """Have the browser say why there is nothing to save or copy."""
    _post(task="refuse", content=_encoded(message.encode()))


@st.fragment(key=FRAGMENT)
def show() -> None:
    waiting = [each for each in st.session_state.get(_WAITING, []) if time.monotonic() - each[0] < _SECONDS]
    st.session_state[_WAITING] = waiting
    parcels = json.dumps([parcel for _, parcel in waiting])
    st.html(f"<script>window.lungriskOutbox?.receive({parcels})</script>", unsafe_allow_javascript=True)
