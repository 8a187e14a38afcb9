"""Builds and tests the tree as it is after each patch, with git rebase stopping at each."""

from .base import BASE
from .build import TOOLS, build
from .check import PACKAGES, Selection, run_tests
from .patches import Patch, read_series
from .process import Failure, git, say
from .tree import Tree
from .workspace import Workspace, install_packages


def _check_head(workspace: Workspace) -> None:
    selection = Selection()
    files = git(workspace.tree, "diff", "--name-only", "-z", "HEAD~", "HEAD").split("\0")
    selection.add_touched([workspace.tree / file for file in files if file], workspace)
    build(workspace, "quick", [*TOOLS, "MLIRUnitTests"] if selection.unit else TOOLS)
    if any(failed for _, failed in run_tests(selection, workspace)):
        raise Failure("its tests fail.")


def check_each(workspace: Workspace, patches: list[Patch]) -> None:
    install_packages(PACKAGES)
    tree = Tree(workspace.tree)
    titles = {patch.title for patch in patches}
    # Git removes the folder when the rebase ends.
    marker = tree.git_dir / "rebase-merge/series-each"
    if not marker.exists():
        tree.require_settled(read_series())
        # lit wants all of its tools, also those that a test does not use.
        build(workspace, "quick", ["check-mlir-build-only"])
        stops = (number for number, patch in enumerate(read_series(), 1) if patch.title in titles)
        editor = "sed -i " + " ".join(f"-e {number}s/^pick/edit/" for number in stops)
        git(tree.path, "-c", f"sequence.editor={editor}", "rebase", "--interactive", BASE)
        marker.touch()
    while tree.is_rebasing():
        title = git(tree.path, "log", "-1", "--format=%s").strip()
        say(f"Checking {title}")
        try:
            _check_head(workspace)
            git(tree.path, "rebase", "--continue")
        except Failure as failure:
            raise Failure(
                f"'{title}': {failure}\nllvm-project/ stays at that commit. Amend it and run "
                "this command again, or leave with git rebase --abort."
            ) from None
    print(f"{len(patches)} patches build and pass their tests")
