"""The two things that Streamlit does by default, has no setting for, and must not do here."""

import sys

from starlette.formparsers import MultiPartParser
from streamlit import net_util


def keep_data_in_memory_and_local() -> None:
    # It asks a public service for this machine's address when a foreign origin connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # It passes any upload over 1 MB through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
