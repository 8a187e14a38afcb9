"""Keeps patches/ and the commits of llvm-project/ in step."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from .base import BASE
from .build import PACKAGES, add_source_option, apply
from .carry import apply_onto
from .checkout import Checkout
from .each import check_each
from .needs import choose, describe, needs_of, topics_of, undeclared_needs, with_needs
from .patches import Patch, broken_rules, read_series
from .port import export_from
from .process import Failure, exit_after, refuse, warn
from .pull_requests import make_pull_requests
from .rebase import Rebase
from .rehearsal import check_onto, misfits
from .revision import revision
from .tree import Tree
from .versions import for_release, outdated, read_versions, strays
from .workspace import install_packages, open_workspace

Parser = argparse.ArgumentParser
NAMES = "only these topics or patches, and the patches that they need"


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
    versions = read_versions()
    refuse([
        *broken_rules(series), *_mismatches(tree, series),
        *strays(series, versions), *outdated(series, versions),
    ])
    needs = needs_of(series)
    releases = Counter(version.release for version in versions)
    for release in releases:
        needs_of(for_release(series, versions, release))
    stacks = {patch.name: [*needs[patch], patch] for patch in series}
    refuse(undeclared_needs(misfits(tree.path, BASE, stacks), series, stacks))
    print(f"{len(series)} patches are in order")
    print(describe(stacks))
    for release, count in sorted(releases.items()):
        print(f"{count} have a second version for LLVM {release}")


def check_topics(tree: Tree) -> None:
    series = read_series()
    stacks = {topic: with_needs(series, [topic]) for topic in topics_of(series)}
    refuse(undeclared_needs(misfits(tree.path, BASE, stacks), series, stacks))
    print(f"{len(stacks)} topics apply with only the patches that they need")


def _clean_checkout(path: Path) -> Checkout:
    checkout = Checkout(path)
    checkout.require_clean()
    return checkout


def _series_for(
    checkout: Checkout, names: list[str], report: Callable[[Iterable[str]], None]
) -> tuple[list[Patch], list[Patch]]:
    """Returns the series for the checkout's release, and the chosen part of it.

    Reports the second versions in that part that are out of date, and those that have no patch.
    """
    firsts = read_series()
    versions = read_versions() if checkout.is_later else []
    series = for_release(firsts, versions, checkout.release)
    patches = with_needs(series, names)
    used = {patch.second for patch in patches}
    report([
        *strays(firsts, versions),
        *outdated(firsts, [version for version in versions if version.name in used]),
    ])
    return series, patches


def _run_apply(args: argparse.Namespace) -> None:
    if args.onto:
        checkout = _clean_checkout(args.onto)
        # An old second version is the best start for a new one.
        apply_onto(checkout, _series_for(checkout, args.names, warn)[1])
    elif args.names:
        raise Failure("llvm-project/ always has all topics. To choose some, use --onto CHECKOUT.")
    else:
        workspace = open_workspace()
        apply(workspace, args.source)
        status(Tree(workspace.tree))


def _run_export(args: argparse.Namespace) -> None:
    if args.checkout:
        export_from(_clean_checkout(args.checkout), read_series())
    else:
        export(Tree(open_workspace().tree))


def _run_check(args: argparse.Namespace) -> None:
    if args.each is not None:
        workspace = open_workspace()
        patches = choose(read_series(), args.each)
        install_packages(PACKAGES)
        check_each(workspace, patches, args.hold_headers)
    elif args.hold_headers:
        raise Failure("--hold-headers goes with --each.")
    elif args.onto:
        checkout = Checkout(args.onto)
        check_onto(checkout, _series_for(checkout, [], refuse)[0])
    else:
        (check_topics if args.topics else check)(Tree(open_workspace().tree))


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
    checkout = _clean_checkout(args.onto)
    series, patches = _series_for(checkout, args.names, refuse)
    texts = open_workspace().build / "pull-requests"
    make_pull_requests(checkout, series, patches, texts, args.resolve)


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
    command.add_argument("names", nargs="*", help=f"with --onto: {NAMES}")

    command = add("export", _run_export, "write the commits of llvm-project/ to patches/")
    command.add_argument(
        "--from", dest="checkout", type=Path, metavar="CHECKOUT",
        help="write second versions instead, from a later release that has the series as commits",
    )

    add("status", on_tree(status), "say which side has changes that the other lacks")

    command = add("check", _run_check, "verify the patches, their needs, and their commits")
    modes = command.add_mutually_exclusive_group()
    modes.add_argument("--topics", action="store_true", help="apply each topic with its needs")
    modes.add_argument("--each", nargs="*", metavar="NAME", help="build and test at each patch")
    modes.add_argument(
        "--onto", type=Path, metavar="CHECKOUT",
        help="try the series, and each patch with its needs, on a clone, which is not changed",
    )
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

    command = add("pr", _run_pr, "make branches and texts for pull requests")
    command.add_argument("names", nargs="*", help=NAMES)
    command.add_argument("--resolve", action="store_true", help="stop at the first conflict")
    command.add_argument("--onto", type=Path, required=True, metavar="CHECKOUT")

    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    exit_after(main)
