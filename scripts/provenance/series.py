"""Keeps patches/ and the commits of llvm-project/ in step."""

import argparse
from collections.abc import Iterator
from itertools import zip_longest

from .base import ensure_base
from .patches import Patch, broken_rules, read_series
from .process import Failure, exit_after
from .tree import Tree
from .workspace import Workspace, open_workspace


def add_source_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        help="where to get LLVM if there is no llvm-project/ yet: a tarball, or a git path or "
        "URL that has the release's tag (default: Debian's source package)",
    )


def apply(workspace: Workspace, source: str | None) -> None:
    series = read_series()
    ensure_base(workspace, source)
    Tree(workspace.tree).apply(series)


def export(tree: Tree) -> None:
    print(f"{len(tree.export(read_series()))} patches exported")
    if tree.uncommitted():
        print("llvm-project/ also has uncommitted changes, which are in no patch.")


def status(tree: Tree) -> None:
    series = read_series()
    print(f"{len(series)} patches in patches/series")
    notes = []
    if tree.has_unapplied_patches(series):
        notes.append("patches/ has changes that are not applied: run scripts/series apply.")
    if tree.has_unexported_commits():
        notes.append("llvm-project/ has commits that are not exported: run scripts/series export.")
    if changes := tree.uncommitted():
        notes += ["llvm-project/ has uncommitted changes:", *changes]
    print("\n".join(notes) or "llvm-project/ is up to date.")


def _mismatches(tree: Tree, series: list[Patch]) -> Iterator[str]:
    """A patch that is the exact text of its commit applies exactly; others are tried."""
    for patch, text in zip_longest(series, tree.format_commits()):
        if patch and patch.text == text:
            continue
        try:
            tree.commit_aside(series)
        except Failure as failure:
            yield str(failure)
            return
        step = f"Run scripts/series {'apply' if tree.has_unapplied_patches(series) else 'export'}."
        if patch:
            yield f"{patch.name}: it does not match the commits in llvm-project/. {step}"
        else:
            yield f"the commit '{Patch('', text).title}' has no patch. {step}"
        return


def check(tree: Tree) -> None:
    series = read_series()
    if faults := [*broken_rules(series), *_mismatches(tree, series)]:
        raise Failure("\nerror: ".join(faults))
    print(f"{len(series)} patches are in order")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/series", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    add_source_option(commands.add_parser("apply", help="bring llvm-project/ up to the patches"))
    commands.add_parser("export", help="write the commits of llvm-project/ to patches/")
    commands.add_parser("status", help="say which side has changes that the other lacks")
    commands.add_parser("check", help="verify the patches, and that they match the commits")
    args = parser.parse_args()

    workspace = open_workspace()
    if args.command == "apply":
        apply(workspace, args.source)
        status(Tree(workspace.tree))
    else:
        {"export": export, "status": status, "check": check}[args.command](Tree(workspace.tree))


if __name__ == "__main__":
    exit_after(main)
