"""Uploading a patient file, seeing how it is read, and correcting that. It stays in the visitor's session."""

from lungrisk.ui.uploads.control import has_upload, identity, uploaded_file, uploader
from lungrisk.ui.uploads.upload import derived

__all__ = ["derived", "has_upload", "identity", "uploaded_file", "uploader"]
