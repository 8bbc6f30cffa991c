"""`python -m tilewright` is the `tilewright` command."""

from _tilewright_main import main

main()
