"""Trying stacks of patches on a commit, without fuzz and without changing the repository."""

import tempfile
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from .checkout import Checkout
from .needs import DECLARE, Stacks, describe, needs_of, undeclared_needs
from .patches import Patch
from .process import Failure, git, refuse


def misfits(repository: Path, commit: str, stacks: Stacks) -> Iterator[tuple[str, Patch, str]]:
    """Yields each stack that does not apply to the commit, its first misfit, and git's words."""
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "index"
        git(repository, "read-tree", commit, index=index)

        def causes(patches: list[Patch]) -> str:
            # With --check the patches build on each other in memory, and the index stays.
            command = ("apply", "--cached", "--check", "--allow-empty", "--whitespace=nowarn")
            try:
                git(repository, *command, stdin="".join(p.text for p in patches), index=index)
            except Failure as failure:
                return failure.causes or str(failure)
            return ""

        for name, stack in stacks.items():
            if causes(stack):
                places = range(len(stack))
                place = bisect_left(places, True, key=lambda i: bool(causes(stack[:i + 1])))
                yield name, stack[place], causes(stack[:place + 1])


def check_onto(checkout: Checkout, series: list[Patch]) -> None:
    """Takes the series as it is for the checkout's release."""
    live = [patch for patch in series if not checkout.leaves_out(patch)]
    known = checkout.known(live)
    start, patches = checkout.head(), [patch for patch in live if patch not in known]
    if known and not patches:
        start, patches = checkout.last_commits(live)[0].parent, live
        print("The checkout ends with the series, so the commit below that is tried.")

    in_order = "Run scripts/series apply --onto on a branch there, and resolve any conflicts."
    alone = DECLARE
    if checkout.is_later:
        keep = "Then run scripts/series export --from with that checkout."
        in_order += f" {keep}"
        alone = f"Give its commit on LLVM {checkout.release} a trailer 'Needs: NAME'. {keep}"
    refuse(
        f"{patch.file} does not apply after the patches before it.\n{causes}\n{in_order}"
        for _, patch, causes in misfits(checkout.path, start, {"series": patches})
    )
    needs, tried = needs_of(series), set(patches)
    stacks = {p.name: [need for need in needs[p] if need in tried] + [p] for p in patches}
    refuse(undeclared_needs(misfits(checkout.path, start, stacks), patches, stacks, alone))

    print(f"{len(patches)} patches apply to LLVM {checkout.release}, in order and with their needs")
    print(describe(stacks))
    print(
        f"{sum(bool(patch.second) for patch in patches)} are second versions; left out are "
        f"{len(series) - len(live)} superseded and {len(live) - len(patches)} already there"
    )
