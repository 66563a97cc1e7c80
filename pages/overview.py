"""The story, for a presenter or a first visit."""

from lungrisk.ui import overview, tabs
from lungrisk.ui.shell import enter

enter()

tabs.show_open(overview.VIEWS, overview.KEY)
