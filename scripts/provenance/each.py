"""Builds and tests the tree as it is after each patch."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path

from .base import BASE, tree_with
from .build import TOOLS, build
from .check import PACKAGES, Selection, run_tests
from .lint import can_compile, compile_flags
from .needs import needs_of, with_needs
from .patches import Patch, read_series
from .process import Failure, git, output, say
from .tree import Tree
from .workspace import MAJOR, Workspace, install_packages

GENERATORS = "mlir/tools/mlir-tblgen/"
# The headers that most of MLIR includes, and the generators of such headers.
WIDE_HEADERS = (
    "mlir/include/mlir/Dialect/",
    "mlir/include/mlir/IR/",
    "mlir/include/mlir/Interfaces/",
    "mlir/include/mlir/Transforms/ConstantLocationMode.h",
    "mlir/include/mlir/Transforms/GreedyPatternRewriteDriver.h",
    GENERATORS,
)
TRIAL = "Try some of the patches"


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
    own = ("--not", "--branches", "--tags", "--invert-grep", f"--grep=^{TRIAL}$")
    if git(tree.path, "rev-list", "HEAD", *own):
        tree.keep_work()
    git(tree.path, "rebase", "--continue")


@cache
def _commit_with(tree: Path, *patches: Patch) -> str:
    return git(tree, "commit-tree", tree_with(tree, list(patches)), "-p", BASE, "-m", TRIAL).strip()


def _with_wide_patches(tree: Path, series: list[Patch], commits: list[str]) -> list[str]:
    """Returns each commit with those later patches that change wide headers, and their needs."""
    wide = [
        patch.name for patch in series
        if any(file.startswith(WIDE_HEADERS) for file in patch.files)
    ]
    held = set(with_needs(series, wide)) if wide else set()
    return [
        commit if held.issubset(series[:end])
        else _commit_with(tree, *series[:end], *(patch for patch in series[end:] if patch in held))
        for end, commit in enumerate(commits, 1)
    ]


def _generated_from(stack: list[Patch]) -> tuple[tuple[str, ...], ...]:
    """Returns the patches that change the generators, and those that change their input."""
    return (
        tuple(p.name for p in stack if any(file.startswith(GENERATORS) for file in p.files)),
        tuple(p.name for p in stack if any(file.endswith(".td") for file in p.files)),
    )


@lru_cache(maxsize=1)
def _generate(workspace: Workspace, _sources: object) -> None:
    """Spares the runs of CMake that a change to a list of files would cost."""
    build(workspace, "quick", ["mlir-headers"])


def _compile(
    workspace: Workspace, flags: dict[Path, list[str]], stack: list[Patch], files: list[Path]
) -> None:
    _generate(workspace, _generated_from(stack))

    def compile_file(file: Path) -> None:
        if can_compile(workspace, file):
            output(f"clang++-{MAJOR}", *flags[file], "-fsyntax-only", file)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(compile_file, files))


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
    flags = compile_flags(workspace)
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
        if hold_headers:
            needs = needs_of(series)
            # This order generates the fewest headers again.
            for stack in sorted(([*needs[p], p] for p in patches), key=_generated_from):
                step = partial(_compile, workspace, flags, stack)
                check("Compiling", step, stack[-1], _commit_with(tree.path, *stack))
        for patch in patches:
            check("Testing", partial(_test, workspace), patch, tested[patch])
    if failures:
        raise Failure("\n".join(["these patches do not stand on their own:", *failures]))
    held = sum(tested[patch] != exact[patch] for patch in patches)
    print(f"{len(patches)} patches compile and pass their tests, {held} with headers held")
