"""Keeping the server from making any outside request."""

from streamlit import net_util


def forbid_address_lookups() -> None:
    """Streamlit asks a public service for this machine's address when a foreign origin connects."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
