"""A branch and a text for each patch, for a person to send upstream."""

import re
from dataclasses import replace
from pathlib import Path

from .checkout import Checkout, Conflict
from .committer import Committer
from .merger import open_merger
from .needs import needs_of
from .patches import OWN_TRAILERS, Patch
from .process import Failure, refuse

LABEL = "Assisted-by: AI language models"
PREFIX = "provenance/"
UPSTREAM_HAS_IT = "left out, since upstream has it"
# The user's settings for mailing patches must not change what git am reads back.
FORMAT = """format-patch --stdout -k --patience --no-signature --no-signoff --no-cover-letter
    --no-base --no-attach --no-notes --src-prefix=a/ --dst-prefix=b/ -U3""".split()

Stack = tuple[Patch, ...]


class Obstacle(Failure):
    """A patch gets no branch. Those that do not need it still can."""


def for_upstream(patch: Patch, author: str) -> Patch:
    """Returns the patch as the sender's own, with the label that LLVM's policy asks for."""
    head, _, rest = patch.text.partition("\n\n")
    head = re.sub(r"^From: .*(?:\n .*)*", lambda _: f"From: {author}", head, 1, re.MULTILINE)
    body, _, trailers = patch.message.rpartition("\n\n")
    kept = OWN_TRAILERS.sub("", trailers).splitlines()
    message = "\n".join([body, "", *kept, LABEL])
    return replace(patch, text=f"{head}\n\n{rest.replace(patch.message, message, 1)}")


def _changed_lines(mail: str) -> list[str]:
    return sorted(re.findall(r"^[+-].*", mail.partition("\ndiff --git ")[2], re.MULTILINE))


class PullRequests:
    def __init__(self, committer: Committer, series: list[Patch], resolve: bool) -> None:
        self.committer = committer
        self.checkout = checkout = committer.checkout
        self.author = checkout.identity()
        self.series = series
        self.resolve = resolve
        self.needs = needs_of(series)
        self.main = checkout.head()
        self.old_branches = checkout.git(
            "for-each-ref", "--format=%(refname:lstrip=2)", f"refs/heads/{PREFIX}"
        ).splitlines()
        self.mails: dict[Patch, str] = {}  # What to commit for each patch that main lacks.
        self.tips: dict[Stack, str] = {(): self.main}
        self.waits: dict[Patch, list[Patch]] = {}  # For each patch that has its branch.
        self.obstacles: dict[Patch, str] = {}

    def branch(self, patch: Patch) -> str:
        """A branch keeps its number when the patches before it come and go."""
        folder = f"{PREFIX}{patch.topic.replace(' ', '-')}/"
        number = [other for other in self.series if other.topic == patch.topic].index(patch) + 1
        pattern = rf"{re.escape(folder)}\d+-{re.escape(patch.stem)}"
        old = (name for name in self.old_branches if re.fullmatch(pattern, name))
        return next(old, f"{folder}{number:02}-{patch.stem}")

    def _commit(self, stack: Stack) -> str:
        """Commits the patches on main. Stacks that start alike share those commits."""
        if stack not in self.tips:
            parent = self._commit(stack[:-1])
            mail = replace(stack[-1], text=self.mails[stack[-1]])
            self.tips[stack] = self.committer.commit(parent, mail)
        return self.tips[stack]

    def _stop_at_conflict(self, stack: Stack) -> None:
        """Leaves git am under way on the patch's branch, with all that remains of the stack."""
        done = max(count for count in range(len(stack)) if stack[:count] in self.tips)
        branch = self.branch(stack[-1])
        self.checkout.git("checkout", "--quiet", "-b", branch, self.tips[stack[:done]])
        mails = "".join(self.mails[patch] for patch in stack[done:])
        try:
            self.checkout.commit(replace(stack[done], text=mails))
        except Conflict as conflict:
            raise Failure(
                f"{conflict}\nResolve that there, run git am --continue, switch back to your main "
                "branch, and run this command again. To give up, run git am --abort, switch "
                f"back, and delete the branch {branch}."
            ) from None

    def _make_branch(self, patch: Patch, stack: Stack) -> str:
        """Returns no outcome if the patch changes nothing."""
        # Only a checkout from before upstream's own change needs a superseded patch.
        live = tuple(need for need in stack if not need.is_superseded)
        for below in dict.fromkeys([live, stack]):
            try:
                tip = self._commit((*below, patch))
                break
            except Conflict as conflict:
                causes = str(conflict)
        else:
            if self.resolve:
                self._stop_at_conflict((*stack, patch))
            step = f"run scripts/series pr {patch.stem} --resolve with the same --onto"
            raise Obstacle(f"{causes}\nTo resolve it, {step}.")
        if tip == self.tips[below]:
            return ""
        self.checkout.git("branch", self.branch(patch), tip)
        if carried := ", ".join(need.stem for need in below if need.is_superseded):
            return f"made on top of {carried}, which upstream has but your checkout lacks"
        return "made"

    def _keep_branch(self, patch: Patch, stack: Stack) -> str:
        """Never moves a branch, which may hold a resolved conflict or the answers to a review."""
        branch = self.branch(patch)
        log = self.checkout.git(
            "log", "--reverse", "--no-show-signature", "--format=%H %s", f"{self.main}..{branch}"
        )
        commits = {line.partition(" ")[2]: line.partition(" ")[0] for line in log.splitlines()}
        live = tuple(need for need in stack if not need.is_superseded)
        held = {each for each in self.series if each.title in commits and not each.is_superseded}
        if held != {*live, patch}:
            wanted = ", ".join(each.stem for each in (*live, patch))
            raise Obstacle(
                f"the branch {branch} exists and differs: above your checkout it should have "
                f"{wanted}, and no other patch. Rebase, rename or delete it."
            )
        made = self.mails[patch]
        self.mails[patch] = self.checkout.git(*FORMAT, f"{commits[patch.title]}^..{branch}") + "\n"
        if not self.checkout.git("rev-list", "-1", f"{branch}..{self.main}"):
            self.tips[(*live, patch)] = self.checkout.git("rev-parse", branch)
        is_same = _changed_lines(made) == _changed_lines(self.mails[patch])
        return "kept" if is_same else "kept, though its changes differ from the patch's"

    def add(self, patch: Patch) -> str:
        """Takes a patch after all that it needs, and says what became of it."""
        if stuck := [need.stem for need in self.needs[patch] if need in self.obstacles]:
            return f"no branch, since it needs {', '.join(stuck)}"
        stack = tuple(need for need in self.needs[patch] if need in self.mails)
        self.mails[patch] = for_upstream(patch, self.author).text
        try:
            if patch.is_superseded:
                if self._is_lacking(patch, stack):
                    return UPSTREAM_HAS_IT
            else:
                is_old = self.branch(patch) in self.old_branches
                if outcome := (self._keep_branch if is_old else self._make_branch)(patch, stack):
                    self.waits[patch] = [need for need in stack if need in self.waits]
                    return f"{self.branch(patch)}: {outcome}"
        except Obstacle as obstacle:
            self.obstacles[patch] = str(obstacle)
            return "failed; see below"
        del self.mails[patch]
        return UPSTREAM_HAS_IT

    def _is_lacking(self, patch: Patch, stack: Stack) -> bool:
        """Whether a superseded patch still applies, and so may be needed under others."""
        try:
            return self._commit((*stack, patch)) != self.tips[stack]
        except Conflict:
            return False

    def write_text(self, patch: Patch, folder: Path) -> None:
        stacking = "".join(
            f"Stacked on: {need.title} ({self.branch(need)})\n" for need in self.waits[patch]
        )
        message = for_upstream(patch, self.author).message
        file = folder / f"{self.branch(patch).removeprefix(PREFIX)}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        parts = (f"{patch.title}\n", stacking, f"{message}\n")
        file.write_text("\n".join(filter(None, parts)), errors="surrogateescape")


def make_pull_requests(
    checkout: Checkout, series: list[Patch], patches: list[Patch], texts: Path, resolve: bool
) -> None:
    """Makes the branches from HEAD. Only a conflict that is to be resolved moves HEAD."""
    start = checkout.git("branch", "--show-current") or checkout.head()
    if start.startswith(PREFIX):
        raise Failure(f"{checkout.path} is on {start}. Switch to your main branch there.")
    left_out = checkout.known(patches) | set(filter(checkout.leaves_out, patches))
    checkout.fetch_originals(patches)
    with open_merger(checkout.path) as merger:
        requests = PullRequests(Committer(checkout, merger), series, resolve)
        try:
            for patch in patches:
                outcome = UPSTREAM_HAS_IT if patch in left_out else requests.add(patch)
                print(f"{patch.title}\n    {outcome}", flush=True)
                if patch in requests.waits:
                    requests.write_text(patch, texts)
        finally:
            if resolve and not checkout.is_busy():
                checkout.git("checkout", "--quiet", start, "--")

    ready = [requests.branch(patch) for patch, waits in requests.waits.items() if not waits]
    print(f"\nCan be sent today: {len(ready)}", *ready, sep="\n    ")
    print(f"Waiting for others: {len(requests.waits) - len(ready)}")
    print(f"The texts are in {texts}. Nothing was pushed.", flush=True)
    refuse(requests.obstacles.values())
