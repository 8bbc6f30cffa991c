"""The results of `Operator.profile`, `Operator.explain` and `Operator.why`."""

from __future__ import annotations

import json
from typing import Any

from . import _core
from ._findings import Fault, Finding, findings_of


class _Result:
    """Has each key of its command's JSON as an attribute, and prints as the command does."""

    operator: str
    soc: str
    block_dim: int
    findings: list[Finding]

    def __init__(self, session: _core.Session, reply: _core.Reply) -> None:
        self._reply = reply
        vars(self).update(json.loads(reply.json()), findings=findings_of(session, reply))

    def __str__(self) -> str:
        return self._reply.text().rstrip()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.operator} {self.soc} block_dim={self.block_dim}>"


class Profile(_Result):
    """The values of `tilewright profile --json`. A chip that is not calibrated has no times."""

    dtype: str
    calibration: str
    predicted_us: float | None = None
    launch_us: float | None = None
    bound_by: str | None = None
    busy_us: dict[str, float] | None = None
    imbalance: float | None = None
    advice: list[Any] | None = None


class Explanation(_Result):
    """The values of `tilewright explain DIR --json`. It draws in a notebook."""

    tiling_key: int
    fields: dict[str, str]

    def svg(self, lang: str | None = None) -> str:
        """The picture, in "en" or "zh". The default is the `lang` setting, or else the locale's."""
        return self._reply.svg(lang)

    def _repr_svg_(self) -> str:
        return self.svg()


class History(_Result):
    """How an element got its value: the object under `why` in `tilewright run --why --json`."""

    element: dict[str, Any]
    inputs: list[dict[str, Any]]
    steps: list[dict[str, Any]]

    def __init__(self, session: _core.Session, reply: _core.Reply) -> None:
        super().__init__(session, reply)
        if "why" not in vars(self):
            raise Fault(self.findings)
        vars(self).update(vars(self).pop("why")[0])
