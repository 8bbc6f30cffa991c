"""The exceptions, which follow the program's exit codes."""


class Error(Exception):
    """The base of Tilewright's exceptions."""

    __module__ = "tilewright"


class BadInput(Error, ValueError):
    """An argument or a file is wrong."""

    __module__ = "tilewright"


class NoVerdict(Error):
    """The operator does not build, needs something that is not modelled, or refused the case."""

    __module__ = "tilewright"
