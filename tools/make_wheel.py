"""Builds one manylinux wheel for every Python: make_wheel.py BUILD DIST PYTHON...

`./dev wheel` runs it in the conda-forge environment. The extension module is built once for each
PYTHON, and an import picks its own. That of Python 3.12 uses the stable ABI, and serves all later.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBGCC = "libgcc_s.so.1"
OLDEST_PYTHON = "cp39"
POLICY = f"manylinux_2_28_{platform.machine()}"

SETTINGS = (
    "wheel.py-api=cp312",
    # The compiler's C++ library is newer than the system's, so it is linked in. It stays hidden,
    # because operators and other Python packages bring the system's into the same process.
    "cmake.define.CMAKE_CXX_STANDARD_LIBRARIES="
    "-static-libstdc++ -l:libstdc++.a -lgcc -Wl,--exclude-libs,libstdc++.a",
)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def run_module(*command: str | Path) -> None:
    run(sys.executable, "-m", *command)


def build_for(python: str, build: Path, scratch: Path) -> Path:
    """The unpacked wheel of one Python."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    options = [f"--config-settings={setting}" for setting in (*SETTINGS, f"build-dir={build}")]
    options += ["--no-deps", "--no-build-isolation", f"--wheel-dir={folder}"]
    run(python, "-m", "pip", "wheel", *options, ROOT)
    run_module("wheel", "unpack", "--dest", folder / "tree", *folder.glob("*.whl"))
    return next((folder / "tree").iterdir())


def give_own_libgcc(library: Path) -> None:
    """Highway calls a half-precision helper that an old system's libgcc_s lacks."""
    import lief  # type: ignore[import-not-found, unused-ignore]

    own = library.with_name("libgcc_helpers.so.1")
    shutil.copy(Path(sys.prefix, "lib", LIBGCC), own)
    run("patchelf", "--set-soname", own.name, own)
    binary = lief.ELF.parse(str(library))
    binary.remove_version_requirement(LIBGCC)
    binary.write(str(library))
    run("patchelf", "--replace-needed", LIBGCC, own.name, library)


def move_libraries_out(package: Path, libraries: Path) -> None:
    """auditwheel brings them back, under names that cannot clash with another package's."""
    shutil.move(package / "_root/lib/tilewright", libraries)
    shutil.rmtree(package / "_root/lib")
    for highway in list(libraries.glob("libhwy.*")):
        give_own_libgcc(highway)
    programs = [*package.glob("_root/bin/*"), *package.glob("_root/libexec/*/*")]
    for binary in (*programs, *package.glob("*.so"), *libraries.iterdir()):
        run("patchelf", "--force-rpath", "--set-rpath", libraries, binary)


def main() -> None:
    build, dist, *pythons = map(os.path.abspath, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        tree, *others = (build_for(python, Path(build), scratch) for python in pythons)
        for other in others:
            shutil.copy(next(other.glob("tilewright/_core.*.so")), tree / "tilewright")
        move_libraries_out(tree / "tilewright", scratch / "libraries")
        run_module("wheel", "pack", "--dest-dir", scratch, tree)
        tags = ("--python-tag", OLDEST_PYTHON, "--abi-tag", "abi3")
        run_module("wheel", "tags", "--remove", *tags, *scratch.glob("*.whl"))
        policy = ("--plat", POLICY, "--only-plat")
        run_module("auditwheel", "repair", *policy, "--wheel-dir", dist, *scratch.glob("*.whl"))


if __name__ == "__main__":
    main()
