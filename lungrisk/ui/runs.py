"""A visitor's background jobs of one kind: starting one, showing its progress, and going back to any."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from lungrisk import extras, jobs
from lungrisk.archive import Archive
from lungrisk.ui import visitor
from lungrisk.ui.controls import remember, remembered
from lungrisk.ui.shell import plain

SHIPPED = "shipped"


class Runs:
    """The chosen one's token is in the address, which also shows it to whoever is given that."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    @property
    def _chosen(self) -> jobs.Job | None:
        job = jobs.find(remembered(self._kind))
        return job if job and job.about.kind == self._kind else None

    @property
    def _own(self) -> list[jobs.Job]:
        return [job for job in jobs.owned_by(visitor.name()) if job.about.kind == self._kind]

    @property
    def _all(self) -> list[jobs.Job]:
        """The oldest first."""
        return [chosen, *self._own] if (chosen := self._chosen) and chosen not in self._own else self._own

    @property
    def finished(self) -> list[jobs.Job]:
        return [job for job in self._all if job.state == jobs.State.DONE]

    @property
    def busy(self) -> bool:
        return any(job.active for job in self._own)

    @property
    def shown(self) -> jobs.Job | None:
        """The chosen one or, while that has no result, what was on show before it, or else the latest. None for the shipped result."""
        token, finished = remembered(self._kind), {job.token: job for job in self.finished}
        if (chosen := self._chosen) and token not in finished:
            token = chosen.about.after
        if token == SHIPPED or not finished:
            return None
        return finished.get(token or "") or self.finished[-1]

    @property
    def data(self) -> Any:
        """What the run on show was made from. Someone who was only given its address does not get that."""
        return self.shown.about.data if self.shown and self.shown in self._own else None

    @property
    def result(self) -> Any:
        return self.shown.result if self.shown else None

    def choose(self, token: str) -> None:
        remember(self._kind, token if self._all else None)

    def _about(self, title: str, data: Any = None) -> jobs.About:
        number = 1 + max((job.about.number for job in self._all), default=0)
        return jobs.About(
            visitor.name(), self._kind, number, title, data, self.shown.token if self.shown else SHIPPED
        )

    def start(self, title: str, function: str, *arguments: Any, data: Any = None) -> None:
        """`data` is kept with the run, so that it can be run on again. A second click starts nothing."""
        if not self.busy:
            self.choose(jobs.submit(function, *arguments, about=self._about(title, data)).token)

    def keep(self, title: str, result: Any) -> None:
        self.choose(jobs.keep(result, self._about(title)).token)

    def show_list(
        self, shipped: str = "", is_on_show: bool = True, on_change: Callable[[], None] = lambda: None
    ) -> None:
        """Nothing, until there is a choice. `shipped` names the shipped result, to have it in the list."""
        titles = {job.token: f"{job.about.number}. {job.about.title}" for job in reversed(self.finished)}
        if not titles:
            return
        titles |= {SHIPPED: shipped} if shipped else {}
        key = f"runs_{self._kind}"

        def chosen() -> None:
            self.choose(st.session_state[key])
            on_change()

        token = self.shown.token if self.shown else SHIPPED
        st.session_state[key] = token if is_on_show and token in titles else None
        st.selectbox(
            "Your runs",
            titles,
            None,
            titles.__getitem__,
            key,
            on_change=chosen,
            placeholder=f"Your runs ({len(self.finished)})",
            required=True,
            label_visibility="collapsed",
            width=300,
        )

    def study_or(self, shipped: Archive) -> Archive:
        """Show the list, if there is one."""
        self.show_list("The shipped run")
        return self.result or shipped

    def introduce(self, study: Archive, caveat: str) -> None:
        """Show the status, and say whose study follows."""
        self.show_status()
        whose, notes = ("Your run", " ".join(study.meta["notes"])) if self.shown else ("The shipped run", "")
        st.markdown(f":small[{whose}. **{caveat}** {plain(notes)}]")

    def show_status(self) -> None:
        token, chosen = remembered(self._kind), self._chosen
        # The container is always there, so that what follows keeps its place and its state.
        with st.container():
            if token not in (None, SHIPPED) and not chosen:
                st.info("That run has expired: runs are held for two hours, in memory only.")
                token = None
            remember(self._kind, token)
            for job in self._all:
                if job.active:
                    _progress(job)
            if chosen and chosen.state == jobs.State.FAILED:
                st.error(plain(chosen.result), icon=":material/error:")
            elif chosen and chosen.state == jobs.State.CANCELLED:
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
    if job.state == jobs.State.QUEUED:
        text = f"Waiting: {job.ahead} ahead in the queue."
    elif (left := job.seconds_left) is None:
        text = f"{job.doing}…"
    else:
        text = f"{job.doing}: about {f'{left / 60:.0f} min' if left > 90 else f'{max(left, 1):.0f} s'} left."
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(min(job.done, 1.0), plain(text))
        if job.about.owner == visitor.name():
            st.button("Cancel", on_click=job.cancel, key=f"cancel_{job.token}")
