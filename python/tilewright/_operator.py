"""An operator project, compiled and ready to call or check."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from . import _core
from ._errors import BadInput, tr
from ._findings import CheckResult, Fault, FindingWarning, findings_of
from ._flags import Flags, flags_of, merged
from ._processes import sessions
from ._reference import BadReference, Caller
from ._results import Explanation, History, Profile
from ._tensors import Given, encode, is_torch, to_numpy, to_torch

# Its keywords are those that every command on an operator takes.
_ANY_COMMAND = "build"


class Operator:
    """Made by `load`. Its code runs in worker processes, so a crash there cannot end Python."""

    def __init__(self, session: _core.Session, settings: dict[str, Any], dir: str = "") -> None:
        self._session = session
        self._dir = dir
        self._settings = settings
        self._signature = json.loads(session.signature())
        self.name: str = self._signature["name"]
        self.inputs: list[str] = [tensor["name"] for tensor in self._signature["inputs"]]
        self.outputs: list[str] = [tensor["name"] for tensor in self._signature["outputs"]]
        self.attributes: list[str] = self._signature["attributes"]

    def __repr__(self) -> str:
        arguments = ", ".join(self.inputs + [f"{name}=..." for name in self.attributes])
        return f"<operator {self.name}({arguments}) -> {', '.join(self.outputs)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling loads the operator again."""
        return partial(load, self._dir, **self._settings), ()

    def __copy__(self) -> Operator:
        return self.using()

    def using(self, **settings: Any) -> Operator:
        """The same operator under further settings, such as another chip or an output's shape."""
        _refuse_build_settings(settings)
        flags_of(_ANY_COMMAND, settings)
        return Operator(self._session, merged(self._settings, settings), self._dir)

    def __call__(self, /, *inputs: Any, **named: Any) -> Any:
        """Runs it once, checked. Inputs go by position or name, and attributes by name.

        Returns the output, or a tuple of several: PyTorch tensors if an input is one. Raises Fault
        for a finding of severity "error".
        """
        tensors = self._bind(inputs, named)
        attributes = {name: value for name, value in named.items() if name not in self.inputs}
        reply = self._execute("run", {"attr": attributes}, tensors)
        findings = findings_of(self._session, reply)
        if any(finding.severity == "error" for finding in findings):
            raise Fault(findings)
        for finding in findings:
            if finding.severity == "warning":
                warnings.warn(str(finding), FindingWarning, stacklevel=2)

        outputs = reply.take_outputs()
        convert = to_torch if any(is_torch(tensor) for _, tensor in tensors) else to_numpy
        values = []
        for output in self._signature["outputs"]:
            group = [convert(*tensor[1:]) for tensor in outputs if tensor[0] == output["name"]]
            values.append(group if output["list"] else group[0])
        return values[0] if len(values) == 1 else tuple(values)

    def _execute(
        self,
        command: str,
        settings: dict[str, Any],
        tensors: list[tuple[str, Any]] | None = None,
        reference: Callable[..., Any] | None = None,
        more: Flags | None = None,
    ) -> _core.Reply:
        _refuse_build_settings(settings)
        flags = {**flags_of(command, merged(self._settings, settings)), **(more or {})}
        given = None if tensors is None else [(name, encode(name, one)) for name, one in tensors]
        bridge = None if reference is None else _bridge(reference)
        return self._session.execute(command, flags, given, bridge)

    def _bind(self, inputs: tuple[Any, ...], named: dict[str, Any]) -> list[tuple[str, Any]]:
        if len(inputs) > len(self.inputs):
            raise TypeError(
                tr(
                    f"{self!r} takes {len(self.inputs)} inputs, but got {len(inputs)}",
                    f"{self!r} 接受 {len(self.inputs)} 个输入，却得到 {len(inputs)} 个",
                )
            )
        given = dict(zip(self.inputs, inputs))
        for name in given.keys() & named.keys():
            raise TypeError(
                tr(f"{self!r} got input '{name}' twice", f"{self!r} 的输入“{name}”给出了两次")
            )
        tensors = []
        for parameter in self._signature["inputs"]:
            name = parameter["name"]
            value: Any = given.get(name, named.get(name))
            is_list = parameter["list"] and isinstance(value, (list, tuple))
            group = list(value) if is_list else [] if value is None else [value]
            if not group and not parameter["optional"]:
                raise TypeError(
                    tr(f"{self!r} needs its input '{name}'", f"{self!r} 缺少输入“{name}”")
                )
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
            kind = type(reference).__name__
            raise TypeError(
                tr(
                    f"reference must be a function, not {kind}",
                    f"reference 须是函数，而不是 {kind}",
                )
            )
        reply = self._execute("check", {**settings, "budget": budget}, reference=reference)
        return CheckResult(self._session, reply)

    def profile(self, /, *inputs: Any, **settings: Any) -> Profile:
        """Predicts the time of one call, as `tilewright profile` does.

        The call is given by its inputs, or by the settings `shape` and `dtype`. Raises Fault if a
        fault stops the kernel.
        """
        profile = Profile(self._session, self._one_case("profile", inputs, settings))
        if profile.findings:
            raise Fault(profile.findings)
        return profile

    def explain(self, /, *inputs: Any, **settings: Any) -> Explanation:
        """Draws what one call copies, as `tilewright explain` does. It is given as to `profile`."""
        return Explanation(self._session, self._one_case("explain", inputs, settings))

    def why(self, element: str, /, *inputs: Any, **settings: Any) -> History:
        """Follows an element such as "y[3,9]" back to the inputs, as `tilewright run --why` does.

        The call is given as to `profile`. Raises Fault if a fault stops the kernel.
        """
        return History(self._session, self._one_case("run", inputs, settings, {"--why": [element]}))

    def _one_case(
        self,
        command: str,
        inputs: tuple[Any, ...],
        named: dict[str, Any],
        more: Flags | None = None,
    ) -> _core.Reply:
        """A keyword is a setting if one has that name, and else an input or an attribute."""
        own = {*self.inputs, *self.attributes} - _core.keywords(_ANY_COMMAND).keys()
        settings = {name: value for name, value in named.items() if name not in own}
        call = {name: value for name, value in named.items() if name in own}
        attributes = {name: value for name, value in call.items() if name not in self.inputs}
        tensors = self._bind(inputs, call) if inputs or len(call) > len(attributes) else None
        return self._execute(command, merged({"attr": attributes}, settings), tensors, more=more)


def _refuse_build_settings(settings: dict[str, Any]) -> None:
    if "op" in settings or "include" in settings or "define" in settings:
        raise TypeError(
            tr(
                "'op', 'include' and 'define' choose what is built, so only load() takes them",
                "“op”“include”和“define”决定编译的内容，因此只能传给 load()",
            )
        )


def _bridge(reference: Callable[..., Any]) -> Callable[[str, list[Any]], list[Given | None]]:
    caller = Caller(reference)

    def call(description: str, buffers: list[Any]) -> list[Given | None]:
        try:
            outputs = caller(json.loads(description), buffers)
        except BadReference as error:
            raise BadInput(tr(*error.args)) from None
        return [None if output is None else encode("reference", output) for output in outputs]

    return call


def load(dir: str | os.PathLike[str], /, **settings: Any) -> Operator:
    """Builds the operator in `dir`. The settings are keys of tilewright.toml, and override it."""
    flags = {**flags_of(_ANY_COMMAND, settings), "DIR": [os.path.abspath(dir)]}
    session = _core.Session(flags)
    sessions.add(session)
    return Operator(session, settings, os.path.abspath(dir))
