"""Making second versions from a checkout of a later release that has the series as commits."""

from collections.abc import Iterator
from dataclasses import replace

from .checkout import VERSION_FILE, Checkout, Commit
from .merger import Merger, Misfit, open_merger
from .needs import needs_of
from .patches import Patch
from .process import Failure, warn
from .versions import (
    Version, by_file, fingerprint, for_release, read_versions, strays, write_versions,
)
from .workspace import MAJOR

DIFF = """-c core.quotePath=true -c diff.suppressBlankEmpty=false -c diff.indentHeuristic=true
    diff-tree --no-commit-id -r -p -M -U3 --binary --full-index --patience""".split()


def _version_of(checkout: Checkout, commit: Commit, first: Patch) -> Version:
    diff = checkout.git(*DIFF, commit.id)
    if not diff:
        raise Failure(
            f"the commit '{first.title}' in {checkout.path} is empty. If that release has the "
            "change, drop the commit and give the patch the status Superseded."
        )
    files = by_file(diff)
    theirs = Patch("", f"\n\n{commit.body}")
    had, needs = first.trailers("Needs"), theirs.trailers("Needs")
    # A commit that has none of our trailers says nothing about its needs.
    if not needs and not theirs.trailer("Upstream-Status"):
        needs = had
    return Version(
        first.name, checkout.release, fingerprint(first.diff),
        tuple(need for need in needs if need not in had),
        tuple(need for need in had if need not in needs),
        tuple(file for file in by_file(first.diff) if file not in files), f"{diff}\n",
    )


def _without_shared_files(version: Version, first: Patch) -> Version:
    shared = set(map(fingerprint, by_file(first.diff).values()))
    own = (part for part in by_file(version.diff).values() if fingerprint(part) not in shared)
    return replace(version, diff="".join(own))


def _gives(checkout: Checkout, merger: Merger, patch: Patch, commit: Commit) -> bool:
    try:
        return merger.apply(commit.parent, patch.diff) == checkout.tree_of(commit.id)
    except Misfit:
        return False


def _needed_versions(
    checkout: Checkout, series: list[Patch], others: list[Version]
) -> Iterator[Version]:
    """Yields one for each patch that would otherwise not give its commit, or lack a need of it."""
    live = [patch for patch in series if not patch.is_superseded]
    commits = dict(zip(live, checkout.last_commits(live)))
    versions = {first: _version_of(checkout, commit, first) for first, commit in commits.items()}
    # This refuses a commit whose trailers name no earlier patch.
    needs_of(for_release(series, list(versions.values()), checkout.release))
    below: dict[str, set[str]] = {}  # By stem, all that each patch needs on this release.

    def needs(patch: Patch) -> set[str]:
        return {stem for name in patch.trailers("Needs") for stem in (name, *below.get(name, ()))}

    stems = {patch.stem for patch in live}
    with open_merger(checkout.path) as merger:
        for first, patch in zip(series, for_release(series, others, checkout.release)):
            if first in commits:
                second = versions[first].in_place_of(first)
                needs_more = (needs(second) - needs(patch)) & stems
                if needs_more or not _gives(checkout, merger, patch, commits[first]):
                    # The same hunk may land in another place of a file that has changed.
                    short = _without_shared_files(versions[first], first)
                    fits = _gives(checkout, merger, short.in_place_of(first), commits[first])
                    yield short if fits else versions[first]
                    patch = second
            below[patch.stem] = needs(patch)


def _outcome(old: Version | None, new: Version) -> str:
    if not old:
        return "new"
    if fingerprint(old.diff) == fingerprint(new.diff) and old.made_from != new.made_from:
        return "confirmed"
    return "unchanged" if old == new else "updated"


def export_from(checkout: Checkout, series: list[Patch]) -> None:
    if not checkout.is_later:
        raise Failure(
            f"{checkout.path} is not a release after LLVM {MAJOR}, by the {VERSION_FILE} of its "
            "HEAD. Second versions are for later major releases."
        )
    needs_of(series)
    old = read_versions()
    names = {patch.name for patch in series}
    ours = {v.name: v for v in old if v.release == checkout.release and v.patch in names}
    others = [version for version in old if version.name not in ours]
    needed = list(_needed_versions(checkout, series, others))
    write_versions(old, others + needed)

    outcomes = {version.name: _outcome(ours.get(version.name), version) for version in needed}
    for name, outcome in (dict.fromkeys(ours, "removed") | outcomes).items():
        print(f"{outcome:11}{name}")
    if "confirmed" in outcomes.values():
        print("Confirmed: the patch has changed and its commit has not. Make sure that is right.")
    print(f"{len(needed)} patches have a second version for LLVM {checkout.release}")
    warn(strays(series, others))
