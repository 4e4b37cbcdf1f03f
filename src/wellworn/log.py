"""The library's logger. It prints nothing unless the program sets logging up."""

import logging

log = logging.getLogger("wellworn")
log.addHandler(logging.NullHandler())
