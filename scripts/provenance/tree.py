"""Turning patches into the commits of llvm-project/, and back."""

import json
import os
import shutil
import tempfile
from dataclasses import asdict, dataclass
from itertools import takewhile
from pathlib import Path

from .base import BASE
from .patches import Patch, digest, name_patches, write_series
from .process import Failure, git, say, warn
from .versions import following, outdated, read_versions, strays, write_versions

FORMAT = "-k --no-stat --no-signature --zero-commit --full-index --always --patience".split()
NEW_BASE = "refs/series/new-base"


@dataclass(frozen=True)
class Agreement:
    """A commit, and the digest of the patches that it was applied from or exported to."""

    head: str
    patches: str


class Tree:
    def __init__(self, path: Path) -> None:
        if not (path / ".git").exists():
            raise Failure("there is no llvm-project/ yet. Run scripts/series apply.")
        self.path = path
        self.git_dir = Path(git(path, "rev-parse", "--absolute-git-dir").rstrip("\n"))
        self._record = self.git_dir / "series.json"
        self.move_record = self.git_dir / "series-rebase.json"
        self.each_marker = self.git_dir / "rebase-merge/series-each"

    def _resolve(self, revision: str) -> str:
        return git(self.path, "rev-parse", revision).strip()

    def _last_agreement(self) -> Agreement:
        if self._record.exists():
            return Agreement(**json.loads(self._record.read_text()))
        return Agreement(self._resolve(BASE), digest([]))

    def _agree(self, series: list[Patch]) -> None:
        draft = self._record.with_suffix(".new")
        draft.write_text(json.dumps(asdict(Agreement(self._resolve("HEAD"), digest(series)))))
        draft.replace(self._record)

    def is_rebasing(self) -> bool:
        return any((self.git_dir / name).exists() for name in ("rebase-apply", "rebase-merge"))

    def is_moving(self) -> bool:
        """Whether a move to another release has begun, and is neither finished nor undone."""
        if not self.move_record.exists():
            return False
        return git(self.path, "rev-list", "--max-parents=0", "HEAD").split() == [
            self._resolve(NEW_BASE)
        ]

    def unfinished(self) -> str | None:
        """Says what is under way in the tree, and how to end it."""
        if self.is_moving():
            return (
                "a move to another release is under way in llvm-project/. "
                "Run scripts/series rebase --continue, or --abort."
            )
        if self.each_marker.exists():
            return (
                "scripts/series check --each is under way in llvm-project/. "
                "Run it again, or run git rebase --continue there."
            )
        if self.is_rebasing():
            return "git rebase or git am is under way in llvm-project/. Finish or abort it."
        return None

    def require_idle(self) -> None:
        if unfinished := self.unfinished():
            raise Failure(unfinished)

    def keep_work(self) -> None:
        """Tags the commits and the uncommitted edits, before a step that would drop them."""
        with tempfile.TemporaryDirectory() as folder:
            index = Path(shutil.copy2(self.git_dir / "index", folder))
            git(self.path, "add", "--update", index=index)
            files = git(self.path, "write-tree", index=index).strip()
        commit = self._resolve("HEAD")
        if files != self._resolve("HEAD^{tree}"):
            commit = git(self.path, "commit-tree", files, "-p", commit, "-m", "Edits").strip()
        tag = f"kept-{commit[:12]}"
        git(self.path, "update-ref", f"refs/tags/{tag}", commit)
        say(f"The tag {tag} keeps what llvm-project/ held.")

    def require_settled(self, series: list[Patch]) -> None:
        """Requires that the tree holds the patches and nothing else."""
        self.require_idle()
        if self.uncommitted() or self.format_commits() != [patch.text for patch in series]:
            raise Failure("llvm-project/ and patches/ differ. scripts/series status says how.")

    def uncommitted(self) -> list[str]:
        return git(self.path, "status", "--short").splitlines()

    def has_unexported_commits(self) -> bool:
        return self._resolve("HEAD") != self._last_agreement().head

    def has_unapplied_patches(self, series: list[Patch]) -> bool:
        return digest(series) != self._last_agreement().patches

    def format_commits(self) -> list[str]:
        """Returns the text of a patch for each commit above the base."""
        if git(self.path, "rev-list", "--merges", f"{BASE}..HEAD"):
            raise Failure("llvm-project/ has a merge commit. Run git rebase base there.")
        with tempfile.TemporaryDirectory() as folder:
            git(self.path, "format-patch", *FORMAT, "--numbered-files", "-o", folder, BASE)
            files = sorted(Path(folder).iterdir(), key=lambda file: int(file.name))
            return [os.fsdecode(file.read_bytes()) for file in files]

    def commit_aside(self, series: list[Patch]) -> str:
        """Commits the patches in a scratch repository that stores its objects in the tree's.

        The commits that the tree has for the first patches are reused.
        """
        texts = self.format_commits()
        same = sum(1 for _ in takewhile(lambda pair: pair[0].text == pair[1], zip(series, texts)))
        start = self._resolve(f"HEAD~{len(texts) - same}" if same else BASE)
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            git(scratch, "init", "--quiet")
            objects = scratch / ".git/objects"
            objects.rename(scratch / ".git/unused")
            objects.symlink_to(self.git_dir / "objects")
            # The scratch repository does not know what the tree's refs keep alive.
            git(scratch, "config", "maintenance.auto", "false")
            git(scratch, "config", "gc.auto", "0")
            # git am then rewrites only the changed entries, and checks out only those files.
            git(scratch, "config", "core.splitIndex", "true")
            git(scratch, "reset", "--quiet", "--no-refresh", start)
            am = ("am", "-k", "--keep-cr", "--committer-date-is-author-date", "--whitespace=nowarn")
            for patch in series[same:]:
                try:
                    git(scratch, *am, stdin=patch.text)
                except Failure as failure:
                    raise Failure(
                        f"{patch.name} does not apply.\n{failure.causes}\n"
                        "Correct the file, or take it out of patches/series, apply the rest, and "
                        "resolve the conflict in llvm-project/ with git am -3 -k."
                    ) from None
            return git(scratch, "rev-parse", "HEAD").strip()

    def apply(self, series: list[Patch]) -> None:
        """Moves to the patches, touching only files that differ, so that little is rebuilt."""
        if not self.has_unapplied_patches(series):
            return
        self.require_idle()
        if self.format_commits() != [patch.text for patch in series]:
            say(f"Applying {len(series)} patches")
            self._move_to(self.commit_aside(series))
        self._agree(series)

    def _move_to(self, commit: str) -> None:
        if commit == self._resolve("HEAD"):
            return
        if self.has_unexported_commits():
            raise Failure(
                "patches/ changed, but llvm-project/ has commits that are not exported. Keep "
                "them there with 'git branch mine' and 'git reset --keep "
                f"{self._last_agreement().head[:12]}', apply again, and cherry-pick them."
            )
        if git(self.path, "status", "--short", "--untracked-files=no"):
            raise Failure(
                "patches/ changed, but llvm-project/ has uncommitted changes. "
                "Run git stash there, apply again, then run git stash pop."
            )
        git(self.path, "reset", "--quiet", "--keep", commit)

    def export(self, series: list[Patch]) -> list[Patch]:
        exported = name_patches(self.format_commits(), series)
        if self.has_unapplied_patches(series) and digest(exported) != digest(series):
            raise Failure(
                "patches/ has changes that llvm-project/ lacks, and exporting would undo them. "
                "Run scripts/series apply first."
            )
        versions = read_versions()
        moved = following(versions, series, exported)
        write_series(series, exported)
        write_versions(versions, moved)
        self._agree(exported)
        warn([*strays(exported, moved), *outdated(exported, moved)])
        return exported
