"""Moving the series to another release, with git rebase.

patches/ is not touched until the last commit has been moved.
"""

import json
import tempfile
from pathlib import Path

from .base import BASE, import_release, write_pin
from .patches import read_series
from .process import Failure, git, say
from .tree import NEW_BASE, Tree

BEFORE = "refs/tags/before-rebase"


class Rebase:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._record = tree.move_record

    def _git(self, *arguments: str) -> str:
        return git(self.tree.path, "-c", "core.editor=true", *arguments).strip()

    def _titles(self, revisions: str) -> list[str]:
        return self._git("log", "--reverse", "--format=%s", revisions).splitlines()

    def start(self, source: str, version: str) -> None:
        self.tree.require_settled(read_series())
        with tempfile.TemporaryDirectory(dir=self.tree.path.parent) as folder:
            tarball = import_release(source, version, f"llvmorg-{version}", None, Path(folder))
            self._git("fetch", "--quiet", "--no-tags", folder, f"+{BASE}:{NEW_BASE}")
        self._git("update-ref", BEFORE, "HEAD")
        self._record.write_text(json.dumps({"version": version, "tarball": tarball, "stops": {}}))
        say(f"Moving the series to {version}")
        self._step("--empty=drop", "--reapply-cherry-picks", "--onto", NEW_BASE, BASE)

    def _require_start(self) -> None:
        if not self._record.exists():
            raise Failure("no move to another base is under way. Start one with a source.")

    def _is_stopped(self) -> bool:
        """Whether the rebase that is under way is the move itself. Any other is the user's."""
        onto = self.tree.git_dir / "rebase-merge/onto"
        head = self.tree.git_dir / "rebase-merge/orig-head"
        if onto.exists() and onto.read_text().strip() == self._git("rev-parse", NEW_BASE):
            if head.read_text().strip() == self._git("rev-parse", BEFORE):
                return True
        if self.tree.is_rebasing():
            raise Failure("your own git rebase or git am is under way. Finish or abort it.")
        return False

    def go_on(self, skip: bool) -> None:
        self._require_start()
        if not self._is_stopped():
            # The user has finished or aborted it with git itself.
            if not self.tree.is_moving():
                self._record.unlink()
                raise Failure("git rebase was aborted in llvm-project/. Start again.")
            self._finish()
        elif skip:
            self.tree.keep_work()
            self._step("--skip")
        elif self._git("diff", "--name-only"):
            raise Failure("llvm-project/ has changes that are not staged. Run git add there.")
        else:
            self._step("--continue")

    def abort(self) -> None:
        self._require_start()
        if self._is_stopped():
            self.tree.keep_work()
            self._git("rebase", "--abort")
        elif self.tree.is_moving():
            if self._git("rev-parse", BASE) == self._git("rev-parse", NEW_BASE):
                raise Failure("the base has changed already. Run scripts/series rebase --continue.")
            self.tree.keep_work()
            self._git("reset", "--keep", BEFORE)
        self._record.unlink()
        print("The series is back on its base.")

    def _step(self, *arguments: str) -> None:
        try:
            self._git("rebase", *arguments)
        except Failure:
            files = self._git("diff", "--name-only", "--diff-filter=U").splitlines()
            if not files:
                raise
            title = self._git("log", "-1", "--format=%s", "REBASE_HEAD")
            record = json.loads(self._record.read_text())
            record["stops"][title] = files
            self._record.write_text(json.dumps(record))
            self._report(current=title)
            step = (
                "Resolve it in llvm-project/, git add the files, and run scripts/series rebase "
                "--continue. --skip drops the patch, and --abort undoes the whole move."
            )
            raise Failure("\n".join([f"'{title}' conflicts in:", *files, step])) from None
        self._finish()

    def _report(self, current: str | None = None) -> None:
        moved = self._titles(f"{NEW_BASE}..HEAD")
        stops = json.loads(self._record.read_text())["stops"]
        for patch in read_series():
            if patch.title == current:
                print(f"{'conflict':19}{patch.name}", flush=True)
                return
            if patch.title in stops:
                outcome = "conflict, resolved" if patch.title in moved else "conflict, dropped"
            else:
                outcome = "clean" if patch.title in moved else "already there"
            print(f"{outcome:19}{patch.name}")

    def _finish(self) -> None:
        self._report()
        record = json.loads(self._record.read_text())
        self._git("update-ref", BASE, NEW_BASE)
        write_pin(self.tree.path, record["version"], record["tarball"])
        self.tree.export(read_series())
        self._record.unlink()
        print(f"The base is {record['version']}. The tag before-rebase has the old commits.")
