"""Builds if need be, then runs check-mlir and the project's own tests."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from .build import TOOLS, add_preset_option, build, prepare
from .needs import topics_of
from .patches import read_series
from .process import Argument, Failure, exit_after
from .workspace import MAJOR, ROOT, Workspace, install_packages, installed_tools

PACKAGES = f"""clang-{MAJOR} gdb glslang-tools llvm-{MAJOR}-runtime mlir-{MAJOR}-tools
    python3-pytest spirv-tools"""

# These tests fail on stock too, for a reason outside MLIR.
EXCLUDED_UNIT_TESTS = (
    # It runs any ptxas that it finds, for sm_50, which CUDA 13 no longer knows.
    "MLIRTargetLLVMNVVM.SerializeNVVMToBinary",
)
EXCLUDED_LIT_TESTS = (
    # They need -debug-only, which the distribution's LLVM library is built without.
    "Conversion/MathToXeVM/native-spirv-builtins.mlir",
    "IR/test-pattern-logging-listener.mlir",
    "mlir-runner/verify-flags.mlir",
)


@dataclass
class Selection:
    lit: set[Path] = field(default_factory=set)  # Relative to mlir/test.
    unit: set[str] = field(default_factory=set)  # GoogleTest patterns.
    own: set[Path] = field(default_factory=set)

    def add_path(self, path: Path, mlir: Path) -> bool:
        """Selects the tests in a file or folder, and returns whether it can hold any."""
        if path.is_relative_to(ROOT / "tests"):
            self.own.add(path)
        elif path.is_relative_to(mlir / "unittests"):
            for file in path.rglob("*.cpp") if path.is_dir() else [path]:
                suites = re.findall(r"^(?:TYPED_)?TEST(?:_[FP])?\((\w+)", file.read_text(), re.M)
                self.unit.update(f"*{suite}*" for suite in suites)
        elif path.is_relative_to(mlir / "test") and not path.is_relative_to(mlir / "test/lib"):
            self.lit.add(path.relative_to(mlir / "test"))
        else:
            return False
        return True

    def add_touched(self, files: Iterable[Path], workspace: Workspace) -> None:
        """Selects the tests among the files that patches touch."""
        for file in files:
            if file.exists() and file.name != "CMakeLists.txt":
                self.add_path(file, workspace.tree / "mlir")


def select(names: list[str], workspace: Workspace) -> Selection:
    if not names:
        return Selection({Path()}, {"*"}, {ROOT / "tests"})
    mlir = workspace.tree / "mlir"
    series = read_series()
    selection = Selection()
    for name in names:
        if topic := [patch for patch in series if patch.topic == name]:
            files = {workspace.tree / file for patch in topic for file in patch.files}
            selection.add_touched(files, workspace)
            selection.own.update((ROOT / "tests").glob(name))
            continue
        folders = (Path.cwd(), workspace.tree, mlir, mlir / "test")
        paths = [(folder / name).resolve() for folder in folders if (folder / name).exists()]
        if not any(selection.add_path(path, mlir) for path in paths):
            topics = ", ".join(topics_of(series))
            raise Failure(f"'{name}' is neither a test nor one of the topics ({topics}).")
    return selection


def _count(command: list[Argument], report_option: str, env: dict[str, str]) -> tuple[int, int]:
    """Runs a test runner, and returns the numbers of passed and failed tests in its report."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.xml"
        done = subprocess.run([*command, f"{report_option}={report}"], env=os.environ | env)
        if not report.exists():
            return 0, 1
        results = ElementTree.parse(report)
    cases = [{child.tag for child in case} for case in results.iter("testcase")]
    passed = sum(not tags & {"failure", "error", "skipped"} for tags in cases)
    failed = sum(bool(tags & {"failure", "error"}) for tags in cases)
    return passed, max(failed, int(done.returncode != 0))


def _run_lit(tests: list[Path], unit: set[str], python: str) -> tuple[int, int]:
    lit = installed_tools() / "lit"
    env = {
        "GTEST_FILTER": f"{':'.join(sorted(unit)) or '*'}-{':'.join(EXCLUDED_UNIT_TESTS)}",
        "LIT_FILTER_OUT": "|".join(map(re.escape, EXCLUDED_LIT_TESTS)),
    }
    return _count([python, lit, "-sv", *tests], "--xunit-xml-output", env)


def _needing_spirv_tools(selection: Selection, workspace: Workspace) -> list[Path]:
    """Returns the selected tests of the series that lit skips without SPIRV-Tools."""
    tests = workspace.tree / "mlir/test"
    files = {workspace.tree / file for patch in read_series() for file in patch.files}
    return sorted(
        file.relative_to(tests)
        for file in files
        if any(file.is_relative_to(tests / path) for path in selection.lit)
        and file.exists()
        and b"REQUIRES: spirv-tools" in file.read_bytes()
    )


def run_tests(
    selection: Selection, workspace: Workspace, folder: Path, python: str = sys.executable
) -> list[tuple[int, int]]:
    """Runs the tests with the given build folder. `python` runs lit, and is a test's %python."""
    counts = []
    if selection.lit or selection.unit:
        suite = folder / "mlir/test"
        tests = [suite / path for path in sorted(selection.lit)]
        if selection.unit and Path() not in selection.lit:
            tests.append(suite / "Unit")
        counts.append(_run_lit(tests, selection.unit, python))
    # Upstream's tests cannot have the feature: some fail validation on stock.
    if tests := _needing_spirv_tools(selection, workspace):
        counts.append(_run_lit([folder / "spirv-tools" / test for test in tests], set(), python))
    if selection.own:
        env = {"PROVENANCE_BIN": str(folder / "bin")}
        counts.append(_count(["pytest", "-q", *sorted(selection.own)], "--junitxml", env))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/check", description=__doc__)
    parser.add_argument("names", nargs="*", help="run only these topics, test files or folders")
    add_preset_option(parser, ("quick", "release"))
    args = parser.parse_args()

    install_packages(PACKAGES)
    workspace = prepare()
    selection = select(args.names, workspace)
    needs_all = selection.lit or selection.unit
    targets = [*TOOLS, "check-mlir-build-only"] if needs_all else TOOLS
    folder = build(workspace, args.preset, targets)
    passed, failed = map(sum, zip((0, 0), *run_tests(selection, workspace, folder)))
    print(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed or not passed else 0)


if __name__ == "__main__":
    exit_after(main)
