"""The one error that a user can put right."""


class UsageError(Exception):
    """A wrong call or a bad input file. The commands print the message as one line and exit with status 2."""
