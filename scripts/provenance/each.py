"""Builds and tests the tree as it is after each patch."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

from .base import BASE, tree_with
from .build import TOOLS, build
from .check import PACKAGES, Selection, run_tests
from .lint import compile_flags
from .needs import with_needs
from .patches import Patch, read_series
from .process import Failure, git, output, say
from .tree import Tree
from .workspace import MAJOR, Workspace, install_packages

# The headers that most of MLIR includes, and the generators of such headers.
WIDE_HEADERS = (
    "mlir/include/mlir/Dialect/",
    "mlir/include/mlir/IR/",
    "mlir/include/mlir/Interfaces/",
    "mlir/include/mlir/Transforms/ConstantLocationMode.h",
    "mlir/include/mlir/Transforms/GreedyPatternRewriteDriver.h",
    "mlir/tools/mlir-tblgen/",
)
HOLD = "Hold the wide headers"


@contextmanager
def _moving_about(tree: Tree) -> Iterator[None]:
    """Holds a rebase that only leads back. Should this process die, git knows the way."""
    todo = rf"printf 'break\nreset {git(tree.path, 'rev-parse', 'HEAD').strip()}\n' >"
    git(tree.path, "-c", f"sequence.editor={todo}", "rebase", "--interactive", "HEAD")
    tree.each_marker.touch()
    try:
        yield
    finally:
        git(tree.path, "rebase", "--continue")


def _come_back(tree: Tree) -> None:
    """Ends the rebase of a run that died. The user may have made commits since."""
    own = ("--not", "--branches", "--tags", "--invert-grep", f"--grep=^{HOLD}$")
    if git(tree.path, "rev-list", "HEAD", *own):
        tree.keep_work()
    git(tree.path, "rebase", "--continue")


def _with_wide_patches(tree: Path, series: list[Patch], commits: list[str]) -> list[str]:
    """Returns each commit with those later patches that change wide headers, and their needs."""
    wide = [
        patch.name for patch in series
        if any(file.startswith(WIDE_HEADERS) for file in patch.files)
    ]
    held = set(with_needs(series, wide)) if wide else set()

    @cache
    def commit_of(chosen: frozenset[Patch]) -> str:
        files = tree_with(tree, [patch for patch in series if patch in chosen])
        return git(tree, "commit-tree", files, "-p", BASE, "-m", HOLD).strip()

    return [
        commit if held.issubset(series[:end]) else commit_of(frozenset(held.union(series[:end])))
        for end, commit in enumerate(commits, 1)
    ]


def _compile(workspace: Workspace, flags: dict[Path, list[str]], files: list[Path]) -> None:
    build(workspace, "quick", ["mlir-headers"])

    def compile_file(file: Path) -> None:
        output(f"clang++-{MAJOR}", *flags[file], "-fsyntax-only", file)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_file, (file for file in files if file.suffix in (".cpp", ".h"))))


def _test(workspace: Workspace, files: list[Path]) -> None:
    selection = Selection()
    selection.add_touched(files, workspace)
    units = workspace.tree / "mlir/unittests"
    lists = {file.with_name("CMakeLists.txt") for file in files if file.is_relative_to(units)}
    texts = "".join(file.read_text() for file in lists)
    build(workspace, "quick", [*TOOLS, *re.findall(r"add_mlir_unittest\((\w+)", texts)])
    if any(failed for _, failed in run_tests(selection, workspace, workspace.build)):
        raise Failure("its tests fail.")


def check_each(workspace: Workspace, patches: list[Patch], hold_headers: bool = False) -> None:
    install_packages(PACKAGES)
    tree = Tree(workspace.tree)
    if tree.each_marker.exists():
        _come_back(tree)
    tree.require_settled(read_series())
    # lit wants all of its tools, also those that a test does not use.
    build(workspace, "quick", [*TOOLS, "check-mlir-build-only"])
    compile_touched = partial(_compile, workspace, compile_flags(workspace))
    passed = workspace.build / "passed-each"
    passed.mkdir(exist_ok=True)
    failures = []

    def check(verb: str, step: Callable[[list[Path]], None], patch: Patch, commit: str) -> None:
        files = git(tree.path, "rev-parse", f"{commit}^{{tree}}").strip()
        stamp = passed / f"{verb}-{patch.stem}-{files}"
        if stamp.exists():
            return
        say(f"{verb} {patch.title}")
        git(tree.path, "checkout", "--quiet", "--detach", commit)
        try:
            step([tree.path / file for file in patch.files if (tree.path / file).exists()])
            stamp.touch()
        except Failure as failure:
            say(str(failure))
            failures.append(f"{patch.name}: {str(failure).splitlines()[0]}")

    commits = git(tree.path, "rev-list", "--reverse", f"{BASE}..HEAD").split()
    series = read_series()
    exact = dict(zip(series, commits))
    if hold_headers:
        commits = _with_wide_patches(tree.path, series, commits)
    tested = dict(zip(series, commits))
    with _moving_about(tree):
        for patch in patches:
            if tested[patch] != exact[patch]:
                check("Compiling", compile_touched, patch, exact[patch])
        for patch in patches:
            check("Testing", partial(_test, workspace), patch, tested[patch])
    if failures:
        raise Failure("\n".join(["these patches do not stand on their own:", *failures]))
    held = sum(tested[patch] != exact[patch] for patch in patches)
    print(f"{len(patches)} patches compile and pass their tests, {held} with headers held")
