"""Calls a user's reference function on one case.

The package imports this file. The program runs it as a script, for `check --reference`, where the
package may not be installed: so it needs nothing but NumPy.
"""

from __future__ import annotations

import contextlib
import inspect
import json
import math
import os
import runpy
import select
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

CHANNEL = 3
MASKED_BITS = 0x7FF8_0000_4D41_534B  # As kMaskedBits in src/oracle/compare.h.
BAD_INPUT = 2
NO_VERDICT = 3


class BadReference(Exception):
    """The function does not fit the operator. Its arguments say so in English and in Chinese."""


def decode(dtype: str, shape: Sequence[int], data: Any) -> Array:
    """An array over `data`. A type that NumPy lacks is widened, without loss, to one it has."""
    import numpy as np

    array: Array
    if dtype == "bfloat16":
        array = (np.frombuffer(data, np.uint16).astype(np.uint32) << 16).view(np.float32)
    elif dtype == "complex32":
        array = np.frombuffer(data, np.float16).astype(np.float32).view(np.complex64)
    elif dtype == "int4":
        pairs = np.frombuffer(data, np.int8)
        array = np.stack([pairs << 4 >> 4, pairs >> 4], axis=-1).ravel()[: math.prod(shape)]
    else:
        array = np.frombuffer(data, dtype)
    return array.reshape(shape)


def expected_array(value: Any) -> Array:
    """What a reference returned, as a contiguous array of a type that the checker reads."""
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach().cpu()
        value = (value.float() if "bfloat16" in str(value.dtype) else value).numpy()
    array: Array = np.asarray(value)
    if array.dtype.name == "bfloat16" or array.dtype == np.longdouble:
        array = array.astype(np.float64)
    if array.dtype.kind not in "biufc":
        raise BadReference(
            f"the reference returned {type(value).__name__}, not an array of numbers",
            f"参考实现返回了 {type(value).__name__}，而不是数值数组",
        )
    if np.ma.is_masked(value):
        if array.dtype.kind == "c":
            raise BadReference(
                "the reference returned a masked array of complex numbers",
                "参考实现返回了复数的掩码数组",
            )
        array = array.astype(np.float64)
        array.view(np.uint64)[np.ma.getmaskarray(value)] = MASKED_BITS
    return array.astype(array.dtype.newbyteorder("="), order="C", copy=False)


def golden_keywords(call: dict[str, Any]) -> dict[str, Any]:
    """What the vendor's test tool passes to the function of a golden.py, besides the attributes."""
    shapes = [tuple(tensor["shape"]) for tensor in call["tensors"]]
    keywords: dict[str, Any] = {"input_ori_shapes": shapes}
    for side in ("input", "output"):
        types = [parameter["dtype"] for parameter in call[f"{side}s"]]
        keywords[f"{side}_dtypes"] = types
        keywords[f"{side}_formats"] = keywords[f"{side}_ori_formats"] = ["ND"] * len(types)
    return keywords


class Caller:
    """Passes the inputs in order, and by name each attribute that the function takes."""

    def __init__(self, function: Callable[..., Any], golden: bool = False) -> None:
        self.function = function
        self.signature: inspect.Signature | None
        try:
            self.signature = inspect.signature(function)
        except (TypeError, ValueError):  # As for a function written in C.
            self.signature = None
        self.golden = golden and self._takes("input_dtypes")

    def __call__(self, call: dict[str, Any], buffers: Sequence[Any]) -> list[Array | None]:
        import numpy as np

        arrays = (decode(t["dtype"], t["shape"], data) for t, data in zip(call["tensors"], buffers))
        inputs: list[Any] = []
        for parameter in call["inputs"]:
            group = [next(arrays) for _ in range(parameter["count"])]
            inputs.append(group if parameter["list"] else group[0] if group else None)
        while inputs and inputs[-1] is None and not self._requires(len(inputs) - 1):
            inputs.pop()
        attributes = {
            name: float(value["float"]) if isinstance(value, dict) else value
            for name, value in call["attributes"].items()
            if self._takes(name)
        }
        varied = call.get("varied")  # In a form that the check made up, which it need not know.
        if varied and not all(name in attributes for name in varied):
            return []
        if self.golden:
            attributes = {**golden_keywords(call), **attributes}
        try:
            with np.errstate(all="ignore") if call["may_decline"] else contextlib.nullcontext():
                result = self.function(*inputs, **attributes)
        except Exception as error:
            if varied is not None:
                return []
            if isinstance(error, TypeError):
                self._require_fit(call, inputs, attributes)
            if call["may_decline"]:  # The values may be outside its domain.
                return []
            raise
        return self._outputs(call["outputs"], result)

    def _requires(self, position: int) -> bool:
        parameters = list(self.signature.parameters.values()) if self.signature else []
        return any(
            p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
            for p in parameters[position : position + 1]
        )

    def _takes(self, name: str) -> bool:
        parameters = self.signature.parameters.values() if self.signature else ()
        return any(p.name == name or p.kind == p.VAR_KEYWORD for p in parameters)

    def _require_fit(self, call: dict[str, Any], inputs: list[Any], named: dict[str, Any]) -> None:
        try:
            if self.signature:
                self.signature.bind(*inputs, **named)
        except TypeError as error:
            names = [parameter["name"] for parameter in call["inputs"]] + list(call["attributes"])
            listed = ", ".join(names)
            raise BadReference(
                f"the reference must take ({listed}): {error}",
                f"参考实现的参数须是 ({listed})：{error}",
            ) from None

    @staticmethod
    def _outputs(parameters: list[dict[str, Any]], result: Any) -> list[Array | None]:
        if result is None:
            raise BadReference("the reference returned nothing", "参考实现没有返回值")
        several = isinstance(result, (tuple, list))
        if not parameters:  # The results are those of the inputs that it updates.
            return [expected_array(value) for value in (result if several else [result])]
        only = len(parameters) == 1 and (parameters[0]["list"] or not isinstance(result, tuple))
        values = list(result) if several and not only else [result]
        if len(values) != len(parameters):
            names = ", ".join(parameter["name"] for parameter in parameters)
            raise BadReference(
                f"the reference must return ({names}), but gave {len(values)} values",
                f"参考实现须返回 ({names})，却给出了 {len(values)} 个值",
            )
        outputs: list[Array | None] = []
        for parameter, value in zip(parameters, values):
            is_list = parameter["list"] and isinstance(value, (tuple, list))
            group = list(value) if is_list else [value] * parameter["count"]
            if len(group) != parameter["count"]:
                name, count = parameter["name"], parameter["count"]
                raise BadReference(
                    f"{name} is a list of {count} tensors", f"{name} 是含 {count} 个张量的列表"
                )
            outputs += [None if item is None else expected_array(item) for item in group]
        return outputs


def send(channel: BinaryIO, answer: dict[str, Any], buffers: Sequence[bytes] = ()) -> None:
    sys.stdout.flush()
    for message in (json.dumps(answer).encode(), *buffers):
        channel.write(len(message).to_bytes(8, "little"))
        channel.write(message)
    channel.flush()


def receive(channel: BinaryIO) -> bytearray:
    return bytearray(channel.read(int.from_bytes(channel.read(8), "little")))


def load(path: str) -> Caller:
    sys.path[0] = str(Path(path).resolve().parent)
    sys.argv = [path]
    sys.dont_write_bytecode = True  # Nothing is ever written into an operator's folder.
    names = runpy.run_path(path, run_name="reference")
    if callable(names.get("reference")):
        return Caller(names["reference"])
    table = names.get("__golden__")
    kernels = table.get("kernel") if isinstance(table, dict) else None
    functions = [names.get(name) for name in kernels.values()] if isinstance(kernels, dict) else []
    if len(functions) != 1 or not callable(functions[0]):
        raise BadReference(
            "it defines no function named 'reference', and __golden__ does not name exactly one",
            "其中没有定义名为“reference”的函数，__golden__ 也没有恰好指定一个函数",
        )
    return Caller(functions[0], golden=True)


def wordings(english: str, chinese: str) -> dict[str, str]:
    both = {"error": english, "error_zh": chinese}
    return {key: text.encode(errors="replace").decode() for key, text in both.items()}


def explain(path: str, error: BaseException, call: dict[str, Any] | None) -> dict[str, str]:
    """The error as its author needs it: the case, and the traceback from their own code on."""
    if isinstance(error, BadReference):
        return wordings(f"{path}: {error.args[0]}", f"{path}：{error.args[1]}")
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != path:
        trace = trace.tb_next
    shapes = ", ".join(f"{t['dtype']}{t['shape']}" for t in call["tensors"]) if call else ""
    lines = "".join(traceback.format_exception(type(error), error, trace)).rstrip()
    if not shapes:
        return wordings(f"{path} failed:\n{lines}", f"{path} 运行失败：\n{lines}")
    return wordings(
        f"{path} failed on {shapes}:\n{lines}", f"{path} 在 {shapes} 上运行失败：\n{lines}"
    )


def serve(path: str, reader: BinaryIO, writer: BinaryIO) -> None:
    call = None
    try:
        caller = load(path)
        send(writer, {})
        while request := receive(reader):
            call = json.loads(request)
            outputs = caller(call, [receive(reader) for _ in call["tensors"]])
            described = [
                None if out is None else {"dtype": out.dtype.name, "shape": out.shape}
                for out in outputs
            ]
            send(writer, {"tensors": described}, [o.tobytes() for o in outputs if o is not None])
    except (Exception, SystemExit) as error:
        send(writer, {**explain(path, error, call), "exit": BAD_INPUT})


def follow_program() -> None:
    """Ends this process when the program has gone, even in the middle of an endless reference."""
    channel = select.poll()
    channel.register(CHANNEL, select.POLLRDHUP)
    channel.poll()
    os._exit(0)


def main() -> None:
    threading.Thread(target=follow_program, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    reader, writer = open(CHANNEL, "rb"), open(CHANNEL, "wb", closefd=False)  # noqa: SIM115
    try:
        import numpy  # noqa: F401
    except ImportError:
        error = wordings(
            f"--reference needs NumPy, which {sys.executable} lacks; "
            "install it, or name another Python in $TILEWRIGHT_PYTHON",
            f"--reference 需要 NumPy，但 {sys.executable} 中没有；"
            "请安装它，或用 $TILEWRIGHT_PYTHON 指定另一个 Python",
        )
        send(writer, {**error, "exit": NO_VERDICT})
        return
    serve(sys.argv[1], reader, writer)


if __name__ == "__main__":
    main()
