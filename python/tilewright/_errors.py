"""The exceptions, which follow the program's exit codes."""

from __future__ import annotations

import json

from . import _core


class Error(Exception):
    """The base of Tilewright's exceptions. Its attributes are those of the program's JSON."""

    __module__ = "tilewright"

    reason: str | None = None
    file: str | None = None
    line: int | None = None


class BadInput(Error, ValueError):
    """An argument or a file is wrong."""

    __module__ = "tilewright"

    reason: str | None = "bad-input"


class NoVerdict(Error):
    """The operator does not build, needs something that is not modelled, or refused the case."""

    __module__ = "tilewright"


def error_of(message: str, failure: str) -> Error:
    """The exception for a failure's JSON. The extension module raises it."""
    values = json.loads(failure)
    error = (BadInput if values["reason"] == BadInput.reason else NoVerdict)(message)
    error.reason, error.file, error.line = values["reason"], values.get("file"), values.get("line")
    return error


def tr(english: str, chinese: str) -> str:
    """The wording for the locale."""
    return chinese if _core.locale_is_chinese() else english
