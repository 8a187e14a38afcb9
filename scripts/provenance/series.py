"""Keeps patches/ and the commits of llvm-project/ in step."""

import argparse
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path

from .build import PACKAGES, add_source_option, apply
from .checkout import Checkout, apply_onto
from .each import check_each
from .patches import Patch, broken_rules, read_series
from .process import Failure, exit_after
from .pull_requests import make_pull_requests
from .rebase import Rebase
from .revision import revision
from .topics import topics_of, with_needs
from .tree import Tree
from .workspace import install_packages, open_workspace

Parser = argparse.ArgumentParser


def export(tree: Tree) -> None:
    tree.require_idle()
    print(f"{len(tree.export(read_series()))} patches exported")
    if tree.uncommitted():
        print("llvm-project/ also has uncommitted changes, which are in no patch.")


def status(tree: Tree) -> None:
    series = read_series()
    print(f"{len(series)} patches in patches/series; the tree has revision {revision(tree.path)}")
    if unfinished := tree.unfinished():
        print(f"Unfinished: {unfinished}")
        return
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
    tree.require_idle()
    series = read_series()
    if faults := [*broken_rules(series), *_mismatches(tree, series)]:
        raise Failure("\nerror: ".join(faults))
    print(f"{len(series)} patches are in order")


def check_topics(tree: Tree) -> None:
    series = read_series()
    faults = [
        f"{misfit.name} does not apply with only the topics that {topic} needs. Add to the line "
        f"'Needs:' of patches/{topic}/README.md, or move the change away from the other topic's."
        for topic in topics_of(series)
        if (misfit := tree.first_misfit(with_needs(series, [topic])))
    ]
    if faults:
        raise Failure("\nerror: ".join(faults))
    print(f"{len(topics_of(series))} topics apply with only those that they need")


def _chosen(topics: list[str]) -> list[Patch]:
    return with_needs(read_series(), topics) if topics else read_series()


def _run_apply(args: argparse.Namespace) -> None:
    if args.onto:
        apply_onto(Checkout(args.onto), _chosen(args.topics))
    elif args.topics:
        raise Failure("llvm-project/ always has all topics. To choose some, use --onto CHECKOUT.")
    else:
        workspace = open_workspace()
        apply(workspace, args.source)
        status(Tree(workspace.tree))


def _run_check(args: argparse.Namespace) -> None:
    workspace = open_workspace()
    if args.each is not None:
        patches = [p for p in _chosen(args.each) if not args.each or p.topic in args.each]
        install_packages(PACKAGES)
        check_each(workspace, patches, args.hold_headers)
    elif args.hold_headers:
        raise Failure("--hold-headers goes with --each.")
    else:
        (check_topics if args.topics else check)(Tree(workspace.tree))


def _run_rebase(args: argparse.Namespace) -> None:
    rebase = Rebase(Tree(open_workspace().tree))
    if args.abort:
        rebase.abort()
    elif not args.version:
        rebase.go_on(args.skip)
    elif args.source:
        rebase.start(args.source, args.version)
    else:
        raise Failure(f"name the source of {args.version} with --source.")


def _run_pr(args: argparse.Namespace) -> None:
    patches = _chosen([args.topic])
    texts = open_workspace().build / "pull-requests" / args.topic
    make_pull_requests(Checkout(args.onto), patches, args.topic, texts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/series", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, run: Callable[[argparse.Namespace], None], text: str) -> Parser:
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(run=run)
        return command

    def on_tree(run: Callable[[Tree], None]) -> Callable[[argparse.Namespace], None]:
        return lambda _: run(Tree(open_workspace().tree))

    command = add("apply", _run_apply, "bring llvm-project/ up to the patches")
    add_source_option(command)
    command.add_argument("--onto", type=Path, metavar="CHECKOUT", help="apply to your own clone")
    command.add_argument("topics", nargs="*", help="with --onto: only these and what they need")

    add("export", on_tree(export), "write the commits of llvm-project/ to patches/")
    add("status", on_tree(status), "say which side has changes that the other lacks")

    command = add("check", _run_check, "verify the patches, and that they match the commits")
    modes = command.add_mutually_exclusive_group()
    modes.add_argument("--topics", action="store_true", help="apply each topic with its needs")
    modes.add_argument("--each", nargs="*", metavar="TOPIC", help="build and test at each patch")
    command.add_argument(
        "--hold-headers", action="store_true",
        help="with --each: test with the last patch's wide headers, which spares full rebuilds",
    )

    command = add("rebase", _run_rebase, "move the series to another release")
    command.add_argument("--source", help="a tarball, or a git path or URL with the release's tag")
    modes = command.add_mutually_exclusive_group(required=True)
    modes.add_argument("version", nargs="?", help="the release, such as 23.1.0")
    modes.add_argument("--continue", action="store_true", help="go on after a conflict")
    modes.add_argument("--skip", action="store_true", help="drop the conflicting patch and go on")
    modes.add_argument("--abort", action="store_true", help="return to the old base")

    command = add("pr", _run_pr, "make stacked branches and texts for pull requests")
    command.add_argument("topic")
    command.add_argument("--onto", type=Path, required=True, metavar="CHECKOUT")

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    exit_after(main)
