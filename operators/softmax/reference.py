"""The NumPy reference of Softmax, for `tilewright check --reference`."""

import itertools

import numpy as np

_AXIS = -1


def reference(x):
    return evaluate(formula, x)


def formula(x, _errors=None):
    return np.exp(x - _max(x)) / _sum(np.exp(x - _max(x)), _errors)


def _sum(x, errors):
    """The order of adding decides the last bits. The next of `errors` stands for another order."""
    total = np.sum(x, _AXIS, np.float64, keepdims=True)
    if errors:
        size = np.sum(np.abs(x), _AXIS, keepdims=True).astype(np.float32)
        is_exact = (size < 2**24) & np.all(x == np.trunc(x), _AXIS, keepdims=True)
        total += np.where(is_exact, 0, next(errors) * size)
    return total.astype(x.dtype)


def _max(x):
    return np.max(x, _AXIS, keepdims=True, initial=-np.inf)


def evaluate(function, *arguments):
    """In float32, as the kernel does before it rounds to the output's type.

    Near a pole, a step or a cancellation, the last bit of one part decides the whole result, so
    two correct programs can differ. Such elements are masked, and are not compared.
    """
    exact = [np.asarray(argument, np.float32) for argument in arguments]
    wide = [argument.astype(np.float64) for argument in exact]
    with np.errstate(all="ignore"):
        result = function(*exact)
        others = [function(*wide)]
        for i, argument in enumerate(wide):
            for factor in (1 - 1e-6, 1 + 1e-6):
                others.append(function(*wide[:i], argument * factor, *wide[i + 1 :]))
        for error in (-1e-6, 1e-6):
            others.append(function(*wide, itertools.cycle([error, error / 2, -error])))
        settled = np.isclose(others, result, rtol=3e-5, atol=3e-6, equal_nan=True).all(axis=0)
    return np.ma.masked_array(result, mask=~settled)
