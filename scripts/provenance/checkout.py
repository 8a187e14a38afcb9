"""Someone's own clone of LLVM, which is worked on with their git settings."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from .patches import OWN_TRAILERS, Patch
from .process import Failure, git, output, warn
from .workspace import MAJOR, ROOT

AM = "am --3way --keep --keep-cr --whitespace=nowarn".split()
REVERTS = "This reverts commit "
VERSION_FILE = "cmake/Modules/LLVMVersion.cmake"


class Conflict(Failure):
    """A patch does not apply."""

    @classmethod
    def of(cls, patch: Patch, checkout: "Checkout", causes: str) -> "Conflict":
        return cls(f"{patch.file} does not apply to {checkout.path}.\n{causes}".rstrip())


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    body: str


class Checkout:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not (path / ".git").exists() or not self._has_mlir():
            raise Failure(f"{path} is not the top of a git checkout of LLVM.")
        if self.is_busy():
            raise Failure(f"git rebase or git am is under way in {path}. Finish or abort it.")
        self.release = self._read_release()
        self.is_later = self.release > int(MAJOR)

    def _has_mlir(self) -> bool:
        return not self.git("cat-file", "--batch-check", stdin="HEAD:mlir").endswith("missing")

    def _read_release(self) -> int:
        """Asks git, since a sparse checkout may not have the file in its work tree."""
        text = self.git("cat-file", "--batch", stdin=f"HEAD:{VERSION_FILE}")
        if found := re.search(r'^\s*set\s*\(\s*LLVM_VERSION_MAJOR\s+"?(\d+)', text, re.MULTILINE):
            return int(found[1])
        warn([f"{self.path} has no version in {VERSION_FILE}, so it is taken for LLVM {MAJOR}."])
        return int(MAJOR)

    def leaves_out(self, patch: Patch) -> bool:
        return self.is_later and patch.is_superseded

    def require_clean(self) -> None:
        if self.git("--no-optional-locks", "status", "--short", "--untracked-files=no"):
            raise Failure(f"{self.path} has uncommitted changes. Commit or stash them.")

    def identity(self) -> str:
        return self.git("var", "GIT_COMMITTER_IDENT").rsplit(" ", 2)[0]

    def git(self, *arguments: str, stdin: str = "") -> str:
        return output("git", *arguments, cwd=self.path, stdin=stdin).removesuffix("\n")

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def tree_of(self, commit: str) -> str:
        return self.git("rev-parse", f"{commit}^{{tree}}")

    def last_commits(self, patches: list[Patch]) -> list[Commit]:
        """Returns the commit of each patch. They must be the last commits, in the same order."""
        log = self.git(
            "log", "-z", "--first-parent", "--no-show-signature", "--format=%H%n%P%n%s%n%b",
            f"--max-count={len(patches)}", "HEAD", "--",
        )
        rule = (
            f"It must end with one commit for each patch that LLVM {self.release} takes, with the "
            "same titles and in the same order. A later release takes none that is Superseded."
        )
        commits = []
        for place, (patch, entry) in enumerate(zip(reversed(patches), log.split("\0"))):
            commit, parents, title, body = entry.split("\n", 3)
            if title != patch.title:
                raise Failure(
                    f"{self.path} has '{title}' at HEAD~{place}, where '{patch.title}' belongs. "
                    + rule
                )
            if len(parents.split()) != 1:
                raise Failure(f"'{title}' is a merge or a first commit in {self.path}. {rule}")
            commits.append(Commit(commit, parents, body))
        return commits[::-1]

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
        """Commits the patch. Returns false if the checkout has its changes already.

        After a conflict, git am is left under way.
        """
        before = self.head()
        try:
            self.git(*AM, stdin=patch.text)
        except Failure as failure:
            raise Conflict.of(patch, self, failure.causes) from None
        return self.head() != before
