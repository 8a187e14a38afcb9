"""Where the LLVM tree and the build are kept."""

import fcntl
import os
import re
from dataclasses import dataclass
from pathlib import Path

from .process import Failure, run, say

ROOT = Path(__file__).resolve().parents[2]
PATCHES = ROOT / "patches"
VARIABLE = "MLIR_PROVENANCE_WORK"


def install_packages(names: str) -> None:
    run(ROOT / "scripts/install-packages", *names.split())


@dataclass(frozen=True)
class Workspace:
    """The folder that holds all generated files: the checkout, or one that outlives it."""

    folder: Path

    @property
    def tree(self) -> Path:
        return self.folder / "llvm-project"

    @property
    def build(self) -> Path:
        return self.folder / "build"

    @property
    def project(self) -> Path:
        """The checkout, under a name that stays the same from one clone to the next."""
        return ROOT if self.folder == ROOT else self.folder / "project"


def _choose_folder() -> Path:
    if named := os.environ.get(VARIABLE):
        return Path(named).expanduser().resolve()
    tree = ROOT / "llvm-project"
    if tree.is_symlink():
        return tree.resolve().parent
    # LLVM's tests put paths into shell commands without quoting them.
    if not tree.exists() and re.search(r"[^\w/.+-]", str(ROOT), re.ASCII):
        cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        return Path(cache).resolve() / "mlir-provenance"
    return ROOT


def _link(name: Path, target: Path) -> None:
    if name.exists() and not name.is_symlink():
        raise Failure(
            f"{name} is in the way of a link to {target}. Move it, or unset {VARIABLE}."
        )
    name.unlink(missing_ok=True)
    name.symlink_to(target)


def open_workspace() -> Workspace:
    """Returns the workspace, locked against other commands until this one ends."""
    workspace = Workspace(_choose_folder())
    workspace.build.mkdir(parents=True, exist_ok=True)
    lock = os.open(workspace.folder, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        say(f"Waiting for another command that works in {workspace.folder}")
        fcntl.flock(lock, fcntl.LOCK_EX)
    if workspace.folder != ROOT:
        _link(ROOT / "llvm-project", workspace.tree)
        _link(ROOT / "build", workspace.build)
        _link(workspace.project, ROOT)
    return workspace
