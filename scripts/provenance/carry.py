"""Committing patches on the current branch of someone's own checkout."""

from .checkout import Checkout, Conflict
from .patches import Patch
from .process import Failure


def _carry(checkout: Checkout, patch: Patch) -> bool:
    try:
        return checkout.commit(patch)
    except Conflict as conflict:
        raise Failure(
            f"{conflict}\nResolve that there, run git am --continue, and run this command "
            "again. git am --abort drops this one patch."
        ) from None


def apply_onto(checkout: Checkout, patches: list[Patch]) -> None:
    checkout.identity()  # Without one, git am would fail as if for a conflict.
    known = checkout.known(patches)
    checkout.fetch_originals(patches)
    for patch in patches:
        if checkout.leaves_out(patch):
            outcome = "superseded"
        elif patch not in known and _carry(checkout, patch):
            outcome = "applied"
        else:
            outcome = "already there"
        print(f"{outcome:14}{patch.file}", flush=True)
