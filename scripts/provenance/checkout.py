"""Someone's own clone of LLVM, which is worked on with their git settings."""

import re
from collections import defaultdict
from pathlib import Path

from .patches import Patch
from .process import Failure, output

AM = "am --3way --keep --keep-cr --whitespace=nowarn".split()
REVERTS = "This reverts commit "


class Conflict(Failure):
    """A patch does not apply, and git am is left under way."""


class Checkout:
    def __init__(self, path: Path) -> None:
        if not (path / ".git").exists() or not (path / "mlir").is_dir():
            raise Failure(f"{path} is not the top of a git checkout of LLVM.")
        self.path = path
        git_dir = Path(self.git("rev-parse", "--absolute-git-dir"))
        if any((git_dir / name).exists() for name in ("rebase-apply", "rebase-merge")):
            raise Failure(f"git rebase or git am is under way in {path}. Finish or abort it.")
        if self.git("status", "--short", "--untracked-files=no"):
            raise Failure(f"{path} has uncommitted changes. Commit or stash them.")
        self.identity = self.git("var", "GIT_COMMITTER_IDENT").rsplit(" ", 2)[0]

    def git(self, *arguments: str, stdin: str = "") -> str:
        return output("git", *arguments, cwd=self.path, stdin=stdin).removesuffix("\n")

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def commits_of(self, patches: list[Patch]) -> dict[Patch, str]:
        """Returns the commits, however old, that have a patch's message and are not reverted."""
        titles = [f"--grep={patch.title}" for patch in patches]
        log = self.git(
            "log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%s%n%b",
            "--fixed-strings", f"--grep={REVERTS}", *titles,
        )
        found: dict[Patch, str] = {}
        reverted: set[str] = set()
        by_title = defaultdict(list)
        for patch in patches:
            by_title[patch.title].append(patch)
        for commit, title, rest in (entry.split("\n", 2) for entry in log.split("\0") if entry):
            if commit in reverted:
                continue
            reverted.update(re.findall(rf"^{REVERTS}(\w+)", rest, re.MULTILINE))
            for patch in by_title.get(title, []):
                # Hooks and cherry-picks add lines to a message.
                if rest.strip().startswith(patch.message):
                    found.setdefault(patch, commit)
        return found

    def merged_titles(self) -> set[str]:
        """Returns the titles of merged pull requests, which GitHub ends with their number."""
        log = self.git("log", "--no-show-signature", "--format=%s")
        return set(re.findall(r"^(.*) \(#\d+\)$", log, re.MULTILINE))

    def commit(self, patch: Patch) -> bool:
        """Commits the patch. Returns false if the checkout has its changes already."""
        before = self.head()
        try:
            self.git(*AM, stdin=patch.text)
        except Failure as failure:
            raise Conflict(
                f"{patch.name} does not apply to {self.path}.\n{failure.causes}\n"
                "Resolve that there, run git am --continue, and run this command again. "
                "git am --abort drops this one patch."
            ) from None
        return self.head() != before


def apply_onto(checkout: Checkout, patches: list[Patch]) -> None:
    # A patch that later ones have changed is no longer recognized by its content.
    present = checkout.commits_of(patches)
    merged = checkout.merged_titles()
    for patch in patches:
        is_known = patch in present or patch.title in merged
        is_new = not is_known and checkout.commit(patch)
        print(f"{'applied' if is_new else 'already there':14}{patch.name}", flush=True)
