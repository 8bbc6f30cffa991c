"""Lets operators and results cross into other processes, by fork or by pickle."""

from __future__ import annotations

import contextlib
import copyreg
import html
import os
import weakref
from json import loads
from typing import Any

from . import _core
from ._errors import BadInput, tr

sessions: weakref.WeakSet[_core.Session] = weakref.WeakSet()


def _after_fork() -> None:
    for session in sessions:
        session.after_fork()


class SavedReply:
    """What a pickled `_core.Reply` becomes: all that it can say without the operator."""

    def __init__(self, json: str, text: str, findings: list[str], pictures: dict[Any, str]) -> None:
        self._json, self._text, self._findings, self._pictures = json, text, findings, pictures

    def json(self) -> str:
        return self._json

    def text(self) -> str:
        return self._text

    def finding_text(self, index: int) -> str:
        return self._findings[index]

    def svg(self, language: str | None) -> str:
        if language not in self._pictures:
            raise BadInput(tr(f"unknown language '{language}'", f"未知的语言“{language}”"))
        return self._pictures[language]


class SavedSession:
    """What a result's pickled `_core.Session` becomes. Drawing a finding would run the operator."""

    def html(self, reply: SavedReply, finding: int | None) -> str:
        text = reply.text() if finding is None else reply.finding_text(finding)
        return f"<pre>{html.escape(text)}</pre>"


def _save_reply(reply: _core.Reply) -> tuple[Any, ...]:
    values = reply.json()
    findings = [reply.finding_text(i) for i in range(len(loads(values).get("findings", [])))]
    pictures = {}
    with contextlib.suppress(BadInput):  # Not every result has a picture.
        pictures = {language: reply.svg(language) for language in (None, "en", "zh")}
    return SavedReply, (values, reply.text(), findings, pictures)


def _save_session(session: _core.Session) -> tuple[Any, ...]:
    return SavedSession, ()


os.register_at_fork(after_in_child=_after_fork)
copyreg.pickle(_core.Reply, _save_reply)
copyreg.pickle(_core.Session, _save_session)
