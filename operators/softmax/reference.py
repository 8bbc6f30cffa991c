"""The NumPy reference of Softmax, for `tilewright check --reference`."""

import numpy as np

_AXIS = -1


def reference(x):
    return evaluate(formula, x)


def formula(x):
    return np.exp(x - _max(x)) / _sum(np.exp(x - _max(x)))


def _sum(x):
    return np.sum(x, _AXIS, np.float64, keepdims=True).astype(x.dtype)


def _max(x):
    return np.max(x, _AXIS, keepdims=True, initial=-np.inf)


def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type."""
    with np.errstate(all="ignore"):
        return function(*(np.asarray(argument, np.float32) for argument in arguments))
