"""Findings, and the result of a check."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from . import _core
from ._errors import Error, tr

# pytest cuts the middle out of a longer repr.
_LONGEST_REPR = 236


@dataclass(frozen=True, repr=False)
class Finding:
    """A finding's values in `--json`. It prints as the program does, and draws in a notebook."""

    kind: str
    severity: str
    message: str
    soc: str | None
    dtype: str | None
    shapes: dict[str, list[int]]
    core: int | None
    tiling_key: int | None
    file: str | None
    line: int | None
    reproduce: str
    hint: str | None
    _text: str
    _draw: Callable[[], str] = field(compare=False)
    rule: str = ""
    related: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def _summary(self) -> str:
        place = f"{self.file}:{self.line}: " if self.file else ""
        shape = next(iter(self.shapes.values()), "")
        return f"{place}{self.severity}: {self.kind} at {self.dtype}{shape}: {self.message}"

    def _repr_html_(self) -> str:
        return self._draw()


def _draw(session: _core.Session, reply: _core.Reply, index: int) -> str:
    return session.html(reply, index)


def findings_of(session: _core.Session, reply: _core.Reply) -> list[Finding]:
    findings = []
    for index, values in enumerate(json.loads(reply.json()).get("findings", [])):
        values["_text"] = reply.finding_text(index).rstrip()
        values["_draw"] = partial(_draw, session, reply, index)
        findings.append(Finding(*(values[f.name] for f in fields(Finding))))
    return findings


class CheckResult:
    """True if there is no finding of severity "error", so a test can assert it."""

    def __init__(self, session: _core.Session, reply: _core.Reply) -> None:
        values = json.loads(reply.json())
        self._session = session
        self._reply = reply
        self.operator: str = values["operator"]
        self.cases: int = values["cases"]
        self.refused: int = values["refused"]
        self.assumed: list[str] = values["assumed"]
        self.not_reached: list[str] = values["not_reached"]
        self.findings = findings_of(session, reply)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def __bool__(self) -> bool:
        return not self.errors

    def __str__(self) -> str:
        return self._reply.text().rstrip()

    def __repr__(self) -> str:
        if not self.errors:
            return tr(
                f"<{self.operator}: no error in {self.cases} cases>",
                f"<{self.operator}：{self.cases} 个用例中没有错误>",
            )
        count, first = len(self.errors), self.errors[0]._summary()
        more = (
            tr(f", the first of {count} errors", f"，共 {count} 个错误，第一个为")
            if count > 1
            else ""
        )
        text = tr(f"{self.operator} fails{more}: {first}", f"{self.operator} 未通过{more}：{first}")
        return f"<{text if len(text) <= _LONGEST_REPR else text[: _LONGEST_REPR - 3] + '...'}>"

    def _repr_html_(self) -> str:
        return self._session.html(self._reply, None)


class Fault(Error):
    """A call of an operator met a finding of severity "error"."""

    __module__ = "tilewright"

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__("\n\n".join(map(str, findings)))
        self.findings = findings

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.findings,), vars(self)


class FindingWarning(UserWarning):
    """A call of an operator met a finding of severity "warning"."""
