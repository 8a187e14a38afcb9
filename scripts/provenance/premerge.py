"""Does what LLVM's pre-merge run does with a change to mlir/, in the quick build."""

import argparse
import json
import os
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .build import build, prepare
from .check import PACKAGES, Selection, run_tests
from .lint import added_lines, complaints_of
from .process import Failure, exit_after, refuse, say
from .workspace import MAJOR, Workspace, install_packages

# None of these changes how a file is compiled, so the objects of the quick build serve.
OPTIONS = (
    "BUILD_SHARED_LIBS", "LLVM_BUILD_EXAMPLES", "LLVM_INCLUDE_EXAMPLES",
    "MLIR_ENABLE_BINDINGS_PYTHON", "MLIR_INCLUDE_DOCS", "PROVENANCE_FLANG",
)
GCC = ("CMAKE_C_COMPILER=gcc", "CMAKE_CXX_COMPILER=g++", "CMAKE_DISABLE_PRECOMPILE_HEADERS=ON")
# Upstream's headers of the Python bindings give these warnings in every file.
UNFIT_FOR_BINDINGS = ("-Wno-attributes", "-Wno-pragmas")
KEEP_GOING = ("--", "-k", "0")


def settings_for(python: str) -> list[str]:
    return [
        *(f"{option}=ON" for option in OPTIONS),
        "LLVM_ENABLE_WERROR=ON", "MLIR_PYTHON_STUBGEN_ENABLED=OFF",
        f"Python_EXECUTABLE={python}", f"Python3_EXECUTABLE={python}",
    ]


def check_mlir(workspace: Workspace, python: str) -> None:
    folder = build(workspace, "quick", ["check-mlir-build-only", *KEEP_GOING], settings_for(python))
    counts = run_tests(Selection({Path()}, {"*"}), workspace, folder, python)
    if any(failed for _, failed in counts):
        raise Failure("tests of MLIR fail.")


def check_flang(workspace: Workspace, python: str) -> None:
    build(workspace, "quick", ["check-fir", *KEEP_GOING], settings_for(python))


def check_docs(workspace: Workspace, python: str) -> None:
    build(workspace, "quick", ["mlir-doc", *KEEP_GOING], settings_for(python))


def check_gcc(workspace: Workspace, python: str) -> None:
    """A second folder is only configured, for the flags that LLVM gives GCC."""
    built = build(workspace, "quick", ["check-mlir-build-only"], settings_for(python))
    settings = [*settings_for(python), *GCC]
    folder = build(workspace, "quick", ["build.ninja"], settings, built / "gcc")
    touched = added_lines(workspace.tree)
    commands = {
        Path(entry["file"]): re.sub(r" -o \S+", "", entry["command"])
        for entry in json.loads((folder / "compile_commands.json").read_text())
        if Path(entry["file"]) in touched
    }

    def compile_file(file: Path) -> str:
        say(f"g++ {file.name}")
        command = commands[file].replace(str(folder), str(built))
        unfit = UNFIT_FOR_BINDINGS if "Bindings" in file.parts else ()
        return complaints_of(*shlex.split(command), *unfit, "-fsyntax-only")

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if complaints := "".join(pool.map(compile_file, commands)):
            raise Failure(f"GCC complains:\n{complaints}")
    print(f"{len(commands)} files compile with GCC")


STEPS = {"mlir": check_mlir, "flang": check_flang, "docs": check_docs, "gcc": check_gcc}


def find_python(name: str) -> str:
    if not (python := shutil.which(name)):
        raise Failure(f"there is no program '{name}'.")
    if complaints := complaints_of(python, "-c", "import ml_dtypes, nanobind, numpy, yaml"):
        raise Failure(
            f"{python} lacks a package of the Python bindings. Name another with --python; "
            f"docs/building.md says how to make one.\n{complaints.splitlines()[-1]}"
        )
    return os.path.abspath(python)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/premerge", description=__doc__)
    parser.add_argument("--only", action="append", choices=STEPS, help="run only this step")
    parser.add_argument(
        "--python", default="python3",
        help="a Python with the packages of mlir/python/requirements.txt (default: python3)",
    )
    args = parser.parse_args()
    python = find_python(args.python)

    install_packages(f"{PACKAGES} g++ libflang-{MAJOR}-dev")
    workspace = prepare()
    failures = []
    try:
        for name in args.only or STEPS:
            try:
                STEPS[name](workspace, python)
            except Failure as failure:
                failures.append(f"{name}: {failure}")
    finally:
        build(workspace, "quick", ["build.ninja"], [f"{option}=OFF" for option in OPTIONS])
    refuse(failures)


if __name__ == "__main__":
    exit_after(main)
