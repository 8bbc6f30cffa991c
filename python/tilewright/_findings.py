"""Findings, and the result of a check."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial

from . import _core
from ._errors import Error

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


class CheckResult:
    """True if there is no finding of severity "error", so a test can assert it."""

    def __init__(self, session: _core.Session, report: _core.Report) -> None:
        values = json.loads(report.json())
        self._session = session
        self._report = report
        self.operator: str = values["operator"]
        self.cases: int = values["cases"]
        self.refused: int = values["refused"]
        self.not_reached: list[str] = values["not_reached"]
        self.findings: list[Finding] = []
        for index, finding in enumerate(values["findings"]):
            finding["_text"] = report.finding_text(index).rstrip()
            finding["_draw"] = partial(session.html, report, index)
            self.findings.append(Finding(*(finding[f.name] for f in fields(Finding))))

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def __bool__(self) -> bool:
        return not self.errors

    def __str__(self) -> str:
        return self._report.text().rstrip()

    def __repr__(self) -> str:
        if not self.errors:
            return f"<{self.operator}: no error in {self.cases} cases>"
        more = f", the first of {len(self.errors)} errors" if len(self.errors) > 1 else ""
        text = f"{self.operator} fails{more}: {self.errors[0]._summary()}"
        return f"<{text if len(text) <= _LONGEST_REPR else text[: _LONGEST_REPR - 3] + '...'}>"

    def _repr_html_(self) -> str:
        return self._session.html(self._report, None)


class Fault(Error):
    """A call of an operator met a finding of severity "error"."""

    __module__ = "tilewright"

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__("\n\n".join(map(str, findings)))
        self.findings = findings


class FindingWarning(UserWarning):
    """A call of an operator met a finding of severity "warning"."""
