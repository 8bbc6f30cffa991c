"""Plans: how a tensor is split between cores, and into tiles."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from . import _core
from ._errors import tr
from ._flags import flags_of, text_of


@dataclass(frozen=True)
class Core:
    """One core's share, in elements."""

    offset: int
    length: int
    tiles: int
    tile_length: int
    last_tile_length: int
    tile_split: str


class _Shown:
    """It prints as a table, and draws in a notebook."""

    _native: _core.Reply

    def __str__(self) -> str:
        return self._native.text().rstrip()

    def svg(self, lang: str | None = None) -> str:
        """The picture of `tilewright explain`, in "en" or "zh". The default follows the locale."""
        return self._native.svg(lang)

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True)
class Plan(_Shown):
    """The values of `tilewright plan --json`. It prints as a table, and draws in a notebook."""

    policy: str
    length: int
    align: int
    block_dim: int
    tile_blocks: int
    core_split: str
    cores: list[Core] = field(repr=False)
    warnings: list[str]
    fields: dict[str, int] | None = field(repr=False)
    _native: _core.Reply = field(repr=False, compare=False)


@dataclass(frozen=True)
class RowPlan(_Shown):
    """The values of `tilewright plan --json` for a reduction or a broadcast."""

    policy: str
    batches: int
    rows: int
    columns: int
    reduced: str | None
    block_dim: int
    tile: dict[str, int]
    workspace_bytes: int
    lines: dict[str, Any] = field(repr=False)
    pieces: dict[str, Any] = field(repr=False)
    inputs: list[dict[str, Any]] = field(repr=False)
    warnings: list[str]
    _native: _core.Reply = field(repr=False, compare=False)


def plan(
    shape: int | str | Sequence[int],
    dtype: Any = None,
    *,
    soc: str | None = None,
    cores: int | None = None,
    ub_bytes: int | None = None,
    policy: str | None = None,
    tile_blocks: int | None = None,
    inputs: int | None = None,
    outputs: int | None = None,
    temps: int | None = None,
    buffers: int | None = None,
    align: int | None = None,
    lang: str | None = None,
) -> Plan:
    """Splits a tensor. The arguments and their defaults are those of `tilewright plan`."""
    given = {name: value for name, value in locals().items() if value is not None}
    given["shape"] = shape
    native = _core.execute("plan", flags_of("plan", {n: text_of(v) for n, v in given.items()}))
    values = json.loads(native.json())
    values["cores"] = [Core(*(core[f.name] for f in fields(Core))) for core in values["cores"]]
    values["_native"] = native
    return Plan(*(values.get(f.name) for f in fields(Plan)))


def plan_rows(
    shape: int | str | Sequence[int],
    *others: int | str | Sequence[int],
    reduce: int | None = None,
    **options: Any,
) -> RowPlan:
    """Splits tensors that broadcast, or reduces an axis. `options` are the keywords of `plan`."""
    if not others and reduce is None:
        raise TypeError(
            tr("plan_rows needs reduce, or several shapes", "plan_rows 需要 reduce 或多个形状")
        )
    given = {name: text_of(value) for name, value in options.items() if value is not None}
    flags = flags_of("plan", {**given, "shape": text_of(shape)})
    if others:
        flags["--broadcast"] = [text_of(other) for other in others]
    if reduce is not None:
        flags["--reduce"] = [text_of(reduce)]
    native = _core.execute("plan", flags)
    values = {**json.loads(native.json()), "_native": native}
    return RowPlan(*(values[f.name] for f in fields(RowPlan)))
