"""The NumPy reference of Lerp, for `tilewright check --reference`."""

import numpy as np


def reference(a, b, weight=0.5):
    return evaluate(formula, a, b, weight)


def formula(a, b, weight):
    return a + weight * (b - a)


def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type."""
    with np.errstate(all="ignore"):
        return function(*(np.asarray(argument, np.float32) for argument in arguments))
