"""NumPy arrays and PyTorch tensors as bytes, and back. PyTorch is never imported here first."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import BadInput, tr
from ._reference import decode

Given = tuple[str, Sequence[int], NDArray[np.uint8]]


def is_torch(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def encode(name: str, value: Any) -> Given:
    """The type, the shape and the row-major bytes of input `name`."""
    if is_torch(value):
        torch = sys.modules["torch"]
        if value.device.type != "cpu" or value.layout != torch.strided:
            raise BadInput(
                tr(
                    f"input '{name}' must be a dense tensor on the CPU",
                    f"输入“{name}”须是 CPU 上的稠密张量",
                )
            )
        dense = torch.empty(value.numel(), dtype=value.dtype, device="cpu")
        dense.view(value.shape).copy_(value.detach())
        return str(value.dtype), tuple(value.shape), dense.view(torch.uint8).numpy()
    if not isinstance(value, (np.ndarray, np.generic)):
        kind = type(value).__name__
        raise TypeError(
            tr(
                f"input '{name}' must be a NumPy array or a PyTorch tensor, not {kind}",
                f"输入“{name}”须是 NumPy 数组或 PyTorch 张量，而不是 {kind}",
            )
        )
    array = np.asarray(value)
    if array.dtype.kind not in "biufc" and array.dtype.name != "bfloat16":
        raise BadInput(
            tr(
                f"input '{name}' has the type {array.dtype}, which no operator takes",
                f"输入“{name}”的类型为 {array.dtype}，不是算子可用的数据类型",
            )
        )
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    return array.dtype.name, array.shape, array.ravel().view(np.uint8)


def to_numpy(dtype: str, shape: Sequence[int], data: NDArray[np.uint8]) -> NDArray[Any]:
    """bfloat16 is that of ml_dtypes where it is installed, and else widens to float32."""
    if dtype == "bfloat16":
        try:
            import ml_dtypes
        except ImportError:
            pass
        else:
            narrow: NDArray[Any] = data.view(ml_dtypes.bfloat16)
            return narrow.reshape(shape)
    return decode(dtype, shape, data)


def to_torch(dtype: str, shape: Sequence[int], data: NDArray[np.uint8]) -> Any:
    torch = sys.modules["torch"]
    if dtype == "bfloat16":
        return torch.from_numpy(decode("int16", shape, data)).view(torch.bfloat16)
    return torch.from_numpy(decode(dtype, shape, data))
