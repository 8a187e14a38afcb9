"""Applying a diff to any commit of a checkout, without its work tree or its index.

An index of all of LLVM is slow to write. So the diff becomes a commit in a history that has only
the files that it touches, and git merge-tree merges that into the whole tree.
"""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .process import Failure, output

# The user's settings must neither change the result, nor write beside their own index.
OFF = """apply.ignoreWhitespace core.fsmonitor core.sparseCheckout core.splitIndex
    merge.directoryRenames""".split()
GIT = ["git", "--literal-pathspecs", *(word for key in OFF for word in ("-c", f"{key}=false"))]
# Nothing keeps the commits that are made here, so they need not be the user's.
NOBODY = {
    f"GIT_{role}_{field}": "none" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")
}

Change = tuple[str, str]  # The commits of the touched files, before and after a diff.


class Misfit(Failure):
    """A diff does not apply. The message has git's words."""


class Merger:
    def __init__(self, repository: Path, index: Path) -> None:
        self._repository = repository
        self._index = index
        self._env = os.environ | NOBODY | {"GIT_INDEX_FILE": str(index)}
        self._paths: dict[str, list[str]] = {}
        self._changes: dict[tuple[str, str], Change] = {}

    def apply(self, commit: str, diff: str) -> str:
        """Returns the tree that git apply would leave."""
        try:
            files = self._git("ls-tree", "-r", "-z", commit, "--", *self._touched(diff))
            if (files, diff) not in self._changes:
                self._index.unlink(missing_ok=True)
                self._git("update-index", "-z", "--index-info", stdin=files)
                self._changes[files, diff] = self._change(diff)
        except Failure as failure:
            raise Misfit(failure.causes) from None
        return self._merge(commit, self._changes[files, diff])

    def apply_or_merge(self, commit: str, diff: str) -> str:
        """Returns the tree that git am --3way would leave."""
        try:
            return self.apply(commit, diff)
        except Misfit as misfit:
            causes = str(misfit)
        try:
            self._index.unlink(missing_ok=True)
            self._git("apply", f"--build-fake-ancestor={self._index}", stdin=diff)
            change = self._change(diff)
        except Failure:
            raise Misfit(f"{causes}\nThe files that a three-way merge needs are missing.") from None
        return self._merge(commit, change)

    def _git(self, *arguments: str, stdin: str = "", ok: Iterable[int] = (0,)) -> str:
        said = output(*GIT, *arguments, cwd=self._repository, stdin=stdin, env=self._env, ok=ok)
        return said.removesuffix("\n")

    def _touched(self, diff: str) -> list[str]:
        if diff not in self._paths:
            # Only the reverse names the old path of a file that is renamed.
            command = ("apply", "--numstat", "-z", "--whitespace=nowarn")
            counts = self._git(*command, stdin=diff) + self._git(*command, "-R", stdin=diff)
            self._paths[diff] = [line.split("\t", 2)[2] for line in counts.split("\0")[:-1]]
        return self._paths[diff]

    def _commit(self, tree: str, *parent: str) -> str:
        return self._git("commit-tree", "-m", "Scratch", *parent, tree)

    def _change(self, diff: str) -> Change:
        before = self._commit(self._git("write-tree"))
        self._git("apply", "--cached", "--whitespace=nowarn", stdin=diff)
        return before, self._commit(self._git("write-tree"), "-p", before)

    def _merge(self, commit: str, change: Change) -> str:
        before, after = change
        whole = self._commit(f"{commit}^{{tree}}", "-p", before)
        merge = ("merge-tree", "--write-tree", "--name-only", "--no-messages", whole, after)
        tree, *conflicts = self._git(*merge, ok=(0, 1)).split("\n")
        if conflicts or not tree:
            raise Misfit("\n".join(f"conflict in {path}" for path in conflicts))
        return tree


@contextmanager
def open_merger(repository: Path) -> Iterator[Merger]:
    with tempfile.TemporaryDirectory() as folder:
        yield Merger(repository, Path(folder) / "index")
