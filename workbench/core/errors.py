"""The two exceptions that callers are meant to catch."""


class WorkbenchError(Exception):
    """Something the user can mend. The message names the cause and is shown as it is."""


class Cancelled(Exception):
    """The user stopped the work."""
