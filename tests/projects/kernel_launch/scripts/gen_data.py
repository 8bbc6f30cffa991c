"""Writes the input and the expected output."""

import argparse
from array import array
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("--amount", type=int, required=True)
amount = parser.parse_args().amount
Path("input/x.bin").write_bytes(array("i", range(16)).tobytes())
Path("output/golden.bin").write_bytes(array("i", range(amount, amount + 16)).tobytes())
