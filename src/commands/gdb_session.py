"""Sets gdb up for `tilewright run --debug`. machine/debugger.h has the names that it uses."""

from __future__ import annotations

import json
import os
import struct
from collections.abc import Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

SESSION = json.loads(os.environ["TILEWRIGHT_GDB_SESSION"])
OURS = tuple({SESSION["headers"], os.path.realpath(SESSION["headers"])})
NOT_THE_USERS = (*OURS, "/usr/include/", "/usr/lib/")
JUNK = b"\xe5\xff" * 4  # As kJunk in src/machine/junk.h.
SHOWN_OF_UNSIZED = 32


def variable(name: str, ctype: str) -> int:
    """The worker has no debug information, so the type is given here."""
    return int(gdb.parse_and_eval(f"*({ctype}*)&{name}"))


def from_bfloat16(data: bytes) -> float:
    return float(struct.unpack("<f", b"\0\0" + data)[0])


def element_text(element: gdb.Type, data: bytes) -> str:
    name = str(element)
    narrow = "NarrowFloat" in name or name in ("_Float16", "__fp16")
    if (narrow or len(data) >= 4) and JUNK.startswith(data[:8]):
        return "junk"
    if narrow:
        return f"{from_bfloat16(data) if '<8' in name else struct.unpack('<e', data)[0]:.5g}"
    if element.code == gdb.TYPE_CODE_FLT:
        return f"{struct.unpack('<f' if len(data) == 4 else '<d', data)[0]:.7g}"
    value = gdb.Value(data, element)
    return str(int(value) if element.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR) else value)


class Elements:
    """Prints a tensor's values, as many as `set print elements` allows."""

    def __init__(self, tensor: gdb.Value, address: int, count: int) -> None:
        self.element = (
            tensor.type.strip_typedefs().template_argument(0).strip_typedefs().unqualified()
        )
        self.address = address
        self.count = count

    def texts(self) -> Iterator[str]:
        size = self.element.sizeof
        shown = min(self.count or SHOWN_OF_UNSIZED, gdb.parameter("print elements") or 1 << 30)
        for index in range(shown):
            try:
                data = gdb.selected_inferior().read_memory(self.address + index * size, size)
            except (gdb.MemoryError, OverflowError):
                break
            yield element_text(self.element, bytes(data))
        if shown != self.count:
            yield "..."

    def to_string(self) -> str:
        return f"{self.element}[{self.count or ''}] = {{{', '.join(self.texts())}}}"


class Number:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        data = bytes(gdb.selected_inferior().read_memory(self.value.address, 2))
        return element_text(self.value.type.strip_typedefs(), data)


class Address:
    """gdb would print a GM_ADDR as a string."""

    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        return hex(int(self.value))


def printer_for(value: gdb.Value) -> Elements | Number | Address | None:
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    kind = value.type.strip_typedefs().unqualified()
    name = kind.tag or ""
    if name.startswith("AscendC::LocalTensor<"):
        view = value["view_"]
        count = int(view["bytes"]) // kind.template_argument(0).sizeof
        start = variable("tilewright_ub", "unsigned long") + int(view["offset"])
        return Elements(value, start, count) if count else None
    if name.startswith("AscendC::GlobalTensor<") and int(value["address_"]):
        return Elements(value, int(value["address_"]), int(value["size_"]))
    if name.startswith("tilewright::abi::NarrowFloat<") and value.address is not None:
        return Number(value)
    if kind.code == gdb.TYPE_CODE_PTR and str(kind.target().strip_typedefs()) == "unsigned char":
        return Address(value)
    return None


class CoreNumber(gdb.Function):
    """$core() is the number of the core that is running."""

    def __init__(self) -> None:
        super().__init__("core")

    def invoke(self) -> int:
        return variable("tilewright_core", "int")


def is_the_users(frame: gdb.Frame) -> bool:
    source = frame.find_sal().symtab
    if source is None or gdb.solib_name(frame.pc()) is None:
        return False
    return os.path.isfile(source.fullname()) and not source.fullname().startswith(NOT_THE_USERS)


def the_users_frame() -> gdb.Frame | None:
    frame = gdb.newest_frame() if gdb.selected_thread() else None
    while frame is not None and not is_the_users(frame):
        frame = frame.older()
    return frame


class UsersFrames:
    """Keeps Tilewright's own frames out of a backtrace. `bt -no-filters` shows them."""

    name = "tilewright"
    priority = 100
    enabled = True

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        if the_users_frame() is None:
            return frames
        return (frame for frame in frames if is_the_users(frame.inferior_frame()))


class LeaveCall(gdb.Command):
    """After a stop inside an API call, `next` and `step` go on from the line that made it."""

    def __init__(self) -> None:
        super().__init__("tilewright-leave-call", gdb.COMMAND_NONE)
        for command in ("next", "step"):
            gdb.execute(f"define hook-{command}\ntilewright-leave-call\nend")

    def invoke(self, argument: str, from_tty: bool) -> None:
        frame = the_users_frame()
        if frame is None or frame.newer() is None:
            return
        line = frame.find_sal().line
        gdb.FinishBreakpoint(frame.newer(), internal=True).silent = True
        gdb.execute("continue", to_string=True)
        if frame.is_valid() and frame.find_sal().line != line:
            # This is the next line already, and only an error keeps the command from going on.
            raise gdb.GdbError(gdb.execute("frame", to_string=True).splitlines()[-1])


def on_stop(event: gdb.StopEvent) -> None:
    at_error = any(point in ERRORS for point in getattr(event, "breakpoints", ()))
    if at_error:
        print(SESSION["error"])
    if (at_error or isinstance(event, gdb.SignalEvent)) and (frame := the_users_frame()):
        frame.select()
        gdb.execute("frame")


def silent_breakpoint(**where: str | int) -> gdb.Breakpoint:
    point = gdb.Breakpoint(internal=True, **where)
    point.silent = True
    return point


for setting in (
    "set breakpoint pending on",
    "set print thread-events off",
    "set confirm off",
    # The worker's watchdog would take a stop in the debugger for a hang.
    "handle SIGALRM nostop noprint nopass",
):
    gdb.execute(setting, to_string=True)
CoreNumber()
LeaveCall()
gdb.pretty_printers.append(printer_for)
gdb.frame_filters[UsersFrames.name] = UsersFrames()
start = silent_breakpoint(function="tilewright_before_case")
gdb.execute("run", to_string=True)
start.delete()

for folder in OURS:
    gdb.execute(f"skip -gfile '{folder}/*/*.h'", to_string=True)
ERRORS = [silent_breakpoint(function="tilewright_at_error")]
if SESSION["break"]:
    ERRORS.append(silent_breakpoint(**SESSION["break"]))
gdb.events.stop.connect(on_stop)
print(SESSION["greeting"])
