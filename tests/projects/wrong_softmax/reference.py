import numpy as np


def reference(x):
    return np.exp(x) / np.exp(x).sum(axis=-1, keepdims=True)
