"""A visitor's background job: starting it, showing its progress and keeping its result."""

from typing import Any

import streamlit as st

from lungrisk import extras, jobs
from lungrisk.archive import Archive
from lungrisk.ui.shell import plain


class Slot:
    """One job at a time for one visitor. Its unguessable token is in the address, so it survives a reload."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._job_key, self._result_key = f"job_{name}", f"result_{name}"

    @property
    def job(self) -> jobs.Job | None:
        return jobs.find(st.session_state.get(self._job_key) or st.query_params.get(self._name))

    @property
    def busy(self) -> bool:
        return bool((job := self.job) and job.active)

    def start(self, function: str, *arguments: Any) -> None:
        if job := self.job:
            job.cancel()
        st.session_state[self._job_key] = jobs.submit(function, *arguments).token

    def keep(self, result: Any) -> None:
        self.clear()
        st.session_state[self._job_key] = jobs.keep(result).token

    def clear(self) -> None:
        if job := self.job:
            job.cancel()
        for key in (self._job_key, self._result_key):
            st.session_state.pop(key, None)
        st.query_params.pop(self._name, None)

    @property
    def result(self) -> Any:
        """The latest result. A later job that fails or is cancelled does not lose it."""
        if (job := self.job) and job.state == "done":
            st.session_state[self._result_key] = job.token
        finished = jobs.find(st.session_state.get(self._result_key))
        return finished and finished.result

    def study_or(self, shipped: Archive, caveat: str) -> Archive:
        """Show the job's status and say whose study follows: the visitor's own, or else the shipped one."""
        self.show_status()
        study: Archive = self.result or shipped
        notes = " ".join(study.meta["notes"]) if self.result else ""
        st.markdown(f"{'Your run' if self.result else 'The shipped run'}. **{caveat}** {plain(notes)}")
        return study

    def show_status(self) -> None:
        # The container is always there, so that what follows keeps its place and its state.
        with st.container():
            if not (job := self.job):
                if st.session_state.get(self._job_key) or self._name in st.query_params:
                    self.clear()
                    st.info("That run has expired: runs are held for two hours, in memory only.")
                return
            st.session_state[self._job_key] = job.token
            if st.query_params.get(self._name) != job.token:
                st.query_params[self._name] = job.token
            if job.active:
                _progress(job)
            elif job.state == "failed":
                st.error(plain(job.result), icon=":material/error:")
            elif job.state == "cancelled":
                st.info("The run was cancelled.")


def extra_is_there(extra: str) -> bool:
    """If it is not, say how to install it."""
    if not extras.installed(extra):
        st.markdown(f"Running it needs the `{extra}` extra. Install that, then restart LungRisk:")
        # Unhighlighted: the highlighter's colour for a quoted path has too little contrast.
        st.code(extras.install_command(extra), language=None, wrap_lines=True)
    return extras.installed(extra)


@st.fragment(run_every=0.7)
def _progress(job: jobs.Job) -> None:
    if not job.active:
        st.rerun()
    if job.state == "queued":
        text = f"Waiting: {job.ahead} ahead in the queue."
    elif (left := job.seconds_left) is None:
        text = f"{job.doing}…"
    else:
        text = f"{job.doing}: about {f'{left / 60:.0f} min' if left > 90 else f'{max(left, 1):.0f} s'} left."
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(min(job.done, 1.0), plain(text))
        st.button("Cancel", on_click=job.cancel, key=f"cancel_{job.token}")
