"""The model that a visitor's pages use: the server's, or one that they have trained, which only they can see."""

import streamlit as st

from lungrisk.scoring.bundle import Bundle, load_bundle

_OWN = "own_bundle"


def own_bundle() -> Bundle | None:
    return st.session_state.get(_OWN)


def current_bundle() -> Bundle:
    return own_bundle() or load_bundle()


def use(bundle: Bundle | None) -> None:
    st.session_state[_OWN] = bundle
