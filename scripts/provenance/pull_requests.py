"""Stacked branches and their texts, for a person to send upstream."""

import re
from pathlib import Path

from .checkout import Checkout, Conflict
from .patches import Patch
from .process import Failure

OWN_TRAILERS = re.compile(r"^(?:Topic|Upstream-Status):.*\n?", re.MULTILINE)
LABEL = "Assisted-by: AI language models"
UPSTREAM_HAS_IT = "left out, since upstream has it"
TOO_OLD = "no branch, since upstream has it; committed, since your checkout is older than that"


def for_upstream(patch: Patch, author: str) -> Patch:
    """Returns the patch as the sender's own, with the label that LLVM's policy asks for."""
    head, _, rest = patch.text.partition("\n\n")
    head = re.sub(r"^From: .*(?:\n .*)*", lambda _: f"From: {author}", head, 1, re.MULTILINE)
    body, _, trailers = patch.message.rpartition("\n\n")
    kept = OWN_TRAILERS.sub("", trailers).splitlines()
    message = "\n".join([body, "", *kept, LABEL])
    return Patch(patch.name, f"{head}\n\n{rest.replace(patch.message, message, 1)}")


def _text(patch: Patch, parent: Patch | None) -> str:
    stacking = f"Stacked on: {parent.title}\n\n" if parent else ""
    return f"{patch.title}\n\n{stacking}{patch.message}\n"


def _commit_superseded(checkout: Checkout, patch: Patch) -> str:
    """Later patches build on this one, so a checkout from before upstream's fix needs it."""
    try:
        return TOO_OLD if checkout.commit(patch) else UPSTREAM_HAS_IT
    except Conflict:
        checkout.git("am", "--abort")
        return UPSTREAM_HAS_IT


def _point_branch(checkout: Checkout, branch: str, commit: str) -> None:
    """Never moves a branch, which may hold the answers to a review."""
    if not checkout.git("branch", "--list", branch):
        checkout.git("branch", branch, commit)
    elif checkout.git("diff", "--name-only", branch, commit, "--"):
        raise Failure(f"the branch {branch} exists and differs. Rename or delete it.")


def make_pull_requests(checkout: Checkout, patches: list[Patch], topic: str, texts: Path) -> None:
    """Stacks one branch for each patch on HEAD, and returns to where HEAD was."""
    start = checkout.git("branch", "--show-current") or checkout.head()
    outgoing = [for_upstream(patch, checkout.identity) for patch in patches]
    present = checkout.commits_of(outgoing)
    merged = checkout.merged_titles()
    texts.mkdir(parents=True, exist_ok=True)
    checkout.git("checkout", "--quiet", "--detach")
    parent, resolving = None, False
    try:
        for number, (original, patch) in enumerate(zip(patches, outgoing), 1):
            commit = present.get(patch)
            if patch.title in merged:
                outcome = UPSTREAM_HAS_IT
            elif (original.trailer("Upstream-Status") or "").startswith("Superseded"):
                outcome = TOO_OLD if commit else _commit_superseded(checkout, patch)
            elif commit or checkout.commit(patch):
                name = f"{number:02}-{Path(patch.name).stem}"
                outcome = f"provenance/{topic.replace(' ', '-')}/{name}"
                _point_branch(checkout, outcome, commit or checkout.head())
                if not commit:
                    checkout.git("checkout", "--quiet", "--detach", outcome)
                (texts / f"{name}.md").write_text(_text(patch, parent), errors="surrogateescape")
                parent = patch
            else:
                outcome = UPSTREAM_HAS_IT
            print(f"{patch.title}\n    {outcome}", flush=True)
    except Conflict:
        resolving = True
        raise
    finally:
        if not resolving:
            checkout.git("checkout", "--quiet", start, "--")
    print(f"The texts are in {texts}. Nothing was pushed.")
