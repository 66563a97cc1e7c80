"""Whose runs are whose. A visitor who starts one gets an unguessable name, which a cookie keeps through a reload."""

import secrets

import streamlit as st

_COOKIE = "lungrisk_runs"


def name() -> str | None:
    """None until they have a run. A cookie counts only if this server gave it out, and still holds a run for it."""
    if _COOKIE not in st.session_state:
        st.session_state[_COOKIE] = None
        if isinstance(claimed := st.context.cookies.get(_COOKIE), str):
            from lungrisk import jobs

            st.session_state[_COOKIE] = claimed if jobs.owned_by(claimed) else None
    return st.session_state[_COOKIE]


def named() -> str:
    st.session_state[_COOKIE] = name() or secrets.token_urlsafe(24)
    return st.session_state[_COOKIE]


def script() -> str:
    """Sets the cookie, which goes when the browser closes."""
    if not (own := name()):
        return ""
    return f'document.cookie = "{_COOKIE}={own}; path=/; SameSite=Strict" + (location.protocol === "https:" ? "; Secure" : "");'
