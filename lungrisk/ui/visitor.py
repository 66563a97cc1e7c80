"""Whose runs are whose. A visitor has an unguessable name, which a cookie keeps through a reload and across tabs."""

import re
import secrets

import streamlit as st

_COOKIE = "lungrisk_runs"
_BYTES = 24


def name() -> str:
    if _COOKIE not in st.session_state:
        kept = str(st.context.cookies.get(_COOKIE))
        st.session_state[_COOKIE] = (
            kept if re.fullmatch(f"[0-9a-f]{{{2 * _BYTES}}}", kept) else secrets.token_hex(_BYTES)
        )
    return st.session_state[_COOKIE]


def script() -> str:
    """Sets the cookie, which goes when the browser closes."""
    return f'document.cookie = "{_COOKIE}={name()}; path=/; SameSite=Strict" + (location.protocol === "https:" ? "; Secure" : "");'
