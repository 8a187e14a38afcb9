"""Someone's own clone of LLVM, which is worked on with their git settings."""

import re
from collections import defaultdict
from pathlib import Path

from .patches import OWN_TRAILERS, Patch
from .process import Failure, git, output
from .workspace import ROOT

AM = "am --3way --keep --keep-cr --whitespace=nowarn".split()
REVERTS = "This reverts commit "


class Conflict(Failure):
    """A patch does not apply, and git am is left under way."""


class Checkout:
    def __init__(self, path: Path) -> None:
        if not (path / ".git").exists() or not (path / "mlir").is_dir():
            raise Failure(f"{path} is not the top of a git checkout of LLVM.")
        self.path = path
        if self.is_busy():
            raise Failure(f"git rebase or git am is under way in {path}. Finish or abort it.")
        if self.git("status", "--short", "--untracked-files=no"):
            raise Failure(f"{path} has uncommitted changes. Commit or stash them.")
        self.identity = self.git("var", "GIT_COMMITTER_IDENT").rsplit(" ", 2)[0]

    def git(self, *arguments: str, stdin: str = "") -> str:
        return output("git", *arguments, cwd=self.path, stdin=stdin).removesuffix("\n")

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def is_busy(self) -> bool:
        git_dir = Path(self.git("rev-parse", "--absolute-git-dir"))
        return any((git_dir / name).exists() for name in ("rebase-apply", "rebase-merge"))

    def known(self, patches: list[Patch]) -> set[Patch]:
        """Returns the patches that the history has. Later changes hide them from git am."""
        merged = self._merged_titles()
        return self._committed(patches) | {patch for patch in patches if patch.title in merged}

    def _committed(self, patches: list[Patch]) -> set[Patch]:
        """Returns the patches whose message is on a commit of any age that is not reverted."""
        titles = [f"--grep={patch.title}" for patch in patches]
        log = self.git(
            "log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%s%n%b",
            "--fixed-strings", f"--grep={REVERTS}", *titles,
        )
        found = set()
        reverted: set[str] = set()
        by_title = defaultdict(list)
        for patch in patches:
            by_title[patch.title].append(patch)
        for commit, title, rest in (entry.split("\n", 2) for entry in log.split("\0") if entry):
            if commit in reverted:
                continue
            reverted.update(re.findall(rf"^{REVERTS}(\w+)", rest, re.MULTILINE))
            for patch in by_title.get(title, []):
                # Hooks and cherry-picks add lines to a message, and our trailers change.
                message = OWN_TRAILERS.sub("", patch.message).strip()
                if OWN_TRAILERS.sub("", rest).strip().startswith(message):
                    found.add(patch)
        return found

    def _merged_titles(self) -> set[str]:
        """Returns the titles of merged pull requests, which GitHub ends with their number."""
        log = self.git("log", "--no-show-signature", "--format=%s")
        return set(re.findall(r"^(.*) \(#\d+\)$", log, re.MULTILINE))

    def fetch_originals(self, patches: list[Patch]) -> None:
        """Copies from llvm-project/, if it exists, the files that the patches were made against.

        git am merges only if it has these, and many hold the changes of patches that are left out.
        """
        tree = ROOT / "llvm-project"
        if (tree / ".git").exists():
            ids = re.findall(r"^index (\w+)\.\.", "".join(p.text for p in patches), re.MULTILINE)
            kinds = git(tree, "cat-file", "--batch-check", stdin="\n".join(ids))
            blobs = "".join(f"{blob}\n" for blob in re.findall(r"(\w+) blob ", kinds))
            pack = git(tree, "pack-objects", "--quiet", "--stdout", "--window=0", stdin=blobs)
            self.git("unpack-objects", "-q", stdin=pack)

    def commit(self, patch: Patch) -> bool:
        """Commits the patch. Returns false if the checkout has its changes already."""
        before = self.head()
        try:
            self.git(*AM, stdin=patch.text)
        except Failure as failure:
            where = f"{patch.name} does not apply to {self.path}."
            raise Conflict(f"{where}\n{failure.causes}".rstrip()) from None
        return self.head() != before


def apply_onto(checkout: Checkout, patches: list[Patch]) -> None:
    known = checkout.known(patches)
    checkout.fetch_originals(patches)
    for patch in patches:
        try:
            is_new = patch not in known and checkout.commit(patch)
        except Conflict as conflict:
            raise Failure(
                f"{conflict}\nResolve that there, run git am --continue, and run this command "
                "again. git am --abort drops this one patch."
            ) from None
        print(f"{'applied' if is_new else 'already there':14}{patch.name}", flush=True)
