"""One patient: the form, and a result that follows every answer."""

from lungrisk.ui.patient import page
from lungrisk.ui.shell import enter

enter()

page.show()
