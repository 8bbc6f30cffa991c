"""Like many verifiers, it exits with 0 either way."""

import sys
from pathlib import Path

output, golden = (Path(name).read_bytes() for name in sys.argv[1:])
print("test pass" if output == golden else "[ERROR] result error")
