"""Plan, run and check the tiling of Ascend C operators, with no NPU."""

from pathlib import Path

from . import _core
from ._errors import BadInput, Error, NoVerdict
from ._findings import CheckResult, Fault, Finding, FindingWarning
from ._operator import Operator, load
from ._plan import Core, Plan, RowPlan, plan, plan_rows
from ._results import Explanation, History, Profile

__version__: str = _core.version
__all__ = [
    "BadInput",
    "CheckResult",
    "Core",
    "Error",
    "Explanation",
    "Fault",
    "Finding",
    "FindingWarning",
    "History",
    "NoVerdict",
    "Operator",
    "Plan",
    "Profile",
    "RowPlan",
    "load",
    "plan",
    "plan_rows",
]

_core.set_root(str(Path(__file__).absolute().with_name("_root")))
