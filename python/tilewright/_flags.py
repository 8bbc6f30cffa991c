"""Writes Python values as the program's flags, so that both have one parser."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _core
from ._errors import tr

Flags = dict[str, list[str]]


def text_of(value: Any) -> str:
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, (list, tuple, range)):
        return f"[{','.join(map(text_of, value))}]"
    if isinstance(value, type):
        return str(np.dtype(value).name)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def _span(value: Any) -> str:
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}:{value.step}"
    if isinstance(value, tuple) and len(value) == 2:
        return f"{text_of(value[0])}..{text_of(value[1])}"
    return text_of(value)


def _values(setting: str, value: Any) -> list[str]:
    """As in tilewright.toml, a list repeats the flag unless it is a list of numbers."""
    if isinstance(value, Mapping):
        return [f"{name}={text}" for name, one in value.items() for text in _values(setting, one)]
    if setting in ("dim", "range"):
        return [_span(value)]
    if setting == "shape" and isinstance(value, list) and value:
        several = all(isinstance(item, (list, tuple)) for item in value)
    elif setting == "attr":
        several = isinstance(value, list) and any(isinstance(item, str) for item in value)
    else:
        several = setting != "shape" and isinstance(value, (list, tuple, set))
    return [text_of(item) for item in (value if several else [value])]


def flags_of(command: str, settings: Mapping[str, Any]) -> Flags:
    """Raises TypeError for a keyword that the table of options does not give the command."""
    keywords = _core.keywords(command)
    flags = {}
    for setting, value in settings.items():
        if setting not in keywords:
            known = ", ".join(keywords)
            raise TypeError(
                tr(
                    f"unknown setting '{setting}'; the settings are {known}",
                    f"未知的设置项“{setting}”；可选的有 {known}",
                )
            )
        flag, is_switch = keywords[setting]
        if value is not None and (value or not is_switch):
            flags[flag] = [] if is_switch else _values(setting, value)
    return flags


def merged(settings: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Two mappings for one setting are merged name by name."""
    result = {**settings, **over}
    for setting, value in over.items():
        if isinstance(value, Mapping) and isinstance(settings.get(setting), Mapping):
            result[setting] = {**settings[setting], **value}
    return result
