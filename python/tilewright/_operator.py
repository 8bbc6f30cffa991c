"""An operator project, compiled and ready to call or check."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable
from typing import Any

from . import _core
from ._errors import BadInput, NoVerdict
from ._findings import CheckResult, Fault, FindingWarning
from ._flags import flags_of, merged
from ._reference import BadReference, Caller
from ._tensors import Given, encode, is_torch, to_numpy, to_torch


class Operator:
    """Made by `load`. Its code runs in worker processes, so a crash there cannot end Python."""

    def __init__(self, session: _core.Session, settings: dict[str, Any]) -> None:
        self._session = session
        self._settings = settings
        self._signature = json.loads(session.signature())
        self.name: str = self._signature["name"]
        self.inputs: list[str] = [tensor["name"] for tensor in self._signature["inputs"]]
        self.outputs: list[str] = [tensor["name"] for tensor in self._signature["outputs"]]
        self.attributes: list[str] = self._signature["attributes"]

    def __repr__(self) -> str:
        arguments = ", ".join(self.inputs + [f"{name}=..." for name in self.attributes])
        return f"<operator {self.name}({arguments}) -> {', '.join(self.outputs)}>"

    def using(self, **settings: Any) -> Operator:
        """The same operator under further settings, such as another chip or an output's shape."""
        if "op" in settings or "include" in settings:
            raise TypeError("'op' and 'include' choose what is built, so only load() takes them")
        flags_of(settings)
        return Operator(self._session, merged(self._settings, settings))

    def __call__(self, /, *inputs: Any, **named: Any) -> Any:
        """Runs it once, checked. Inputs go by position or name, and attributes by name.

        Returns the output, or a tuple of several: PyTorch tensors if an input is one. Raises Fault
        for a finding of severity "error".
        """
        tensors = self._bind(inputs, named)
        attributes = {name: value for name, value in named.items() if name not in self.inputs}
        flags = flags_of(merged(self._settings, {"attr": attributes}))
        given = [(name, encode(name, tensor)) for name, tensor in tensors]
        outputs, report = self._session.run(flags, given)
        result = CheckResult(self._session, report)
        if not result:
            raise Fault(result.findings)
        for finding in result.findings:
            if finding.severity == "warning":
                warnings.warn(str(finding), FindingWarning, stacklevel=2)

        convert = to_torch if any(is_torch(tensor) for _, tensor in tensors) else to_numpy
        values = []
        for output in self._signature["outputs"]:
            group = [convert(*tensor[1:]) for tensor in outputs if tensor[0] == output["name"]]
            values.append(group if output["list"] else group[0])
        return values[0] if len(values) == 1 else tuple(values)

    def _bind(self, inputs: tuple[Any, ...], named: dict[str, Any]) -> list[tuple[str, Any]]:
        if len(inputs) > len(self.inputs):
            raise TypeError(f"{self!r} takes {len(self.inputs)} inputs, but got {len(inputs)}")
        given = dict(zip(self.inputs, inputs))
        for name in given.keys() & named.keys():
            raise TypeError(f"{self!r} got input '{name}' twice")
        tensors = []
        for parameter in self._signature["inputs"]:
            name = parameter["name"]
            value: Any = given.get(name, named.get(name))
            is_list = parameter["list"] and isinstance(value, (list, tuple))
            group = list(value) if is_list else [] if value is None else [value]
            if not group and not parameter["optional"]:
                raise TypeError(f"{self!r} needs its input '{name}'")
            tensors += [(name, tensor) for tensor in group]
        return tensors

    def check(
        self,
        reference: Callable[..., Any] | None = None,
        *,
        budget: int | None = None,
        **settings: Any,
    ) -> CheckResult:
        """Sweeps it as `tilewright check` does. The result is false if there is an error.

        `reference` gets each case's inputs as NumPy arrays, and by name the attributes that it
        takes. It returns the expected output, or a tuple of them.
        """
        if reference is not None and not callable(reference):
            raise TypeError(f"reference must be a function, not {type(reference).__name__}")
        if budget is not None and not 1 <= budget <= 1_000_000:
            raise BadInput(f"budget takes a whole number from 1 to 1000000, not {budget}")
        flags = flags_of(self.using(**settings)._settings)
        report = self._session.check(flags, _bridge(reference) if reference else None, budget)
        result = CheckResult(self._session, report)
        if result and report.no_verdict():
            raise NoVerdict(report.no_verdict())
        return result


def _bridge(reference: Callable[..., Any]) -> Callable[[str, list[Any]], list[Given | None]]:
    caller = Caller(reference)

    def call(description: str, buffers: list[Any]) -> list[Given | None]:
        try:
            outputs = caller(json.loads(description), buffers)
        except BadReference as error:
            raise BadInput(str(error)) from None
        return [None if output is None else encode("reference", output) for output in outputs]

    return call


def load(dir: str | os.PathLike[str], /, **settings: Any) -> Operator:
    """Builds the operator in `dir`. The settings are keys of tilewright.toml, and override it."""
    return Operator(_core.Session(os.path.abspath(dir), flags_of(settings)), settings)
