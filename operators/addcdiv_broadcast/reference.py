"""The NumPy reference of AddcdivBroadcast, for `tilewright check --reference`."""

import numpy as np


def reference(input_data, x1, x2, value=1.0):
    return evaluate(formula, input_data, x1, x2, value)


def formula(input_data, x1, x2, value):
    return input_data + value * x1 / x2


def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type."""
    with np.errstate(all="ignore"):
        return function(*(np.asarray(argument, np.float32) for argument in arguments))
