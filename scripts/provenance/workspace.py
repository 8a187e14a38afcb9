"""Where the LLVM tree and the build are kept."""

import configparser
import fcntl
import hashlib
import itertools
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from .process import Failure, output, run, say

ROOT = Path(__file__).resolve().parents[2]
PATCHES = ROOT / "patches"
VARIABLE = "MLIR_PROVENANCE_WORK"
CACHE_NAME = "mlir-provenance"
OURS = re.compile(CACHE_NAME + r"(-[0-9a-f]{12})?")


def read_pin() -> configparser.ConfigParser:
    pin = configparser.ConfigParser()
    pin.read_string((PATCHES / "base").read_text(encoding="utf-8-sig"))
    return pin


# Debian's packages and programs of LLVM have this in their names.
MAJOR = read_pin()["base"]["version"].split(".")[0]


def install_packages(names: str) -> None:
    run(ROOT / "scripts/install-packages", *names.split())


def installed_tools() -> Path:
    """The folder of the installed LLVM's programs, and of stock MLIR's."""
    return Path(output(f"llvm-config-{MAJOR}", "--bindir").strip())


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

    def build_of(self, preset: str) -> Path:
        return self.build if preset == "quick" else self.build / preset

    @property
    def project(self) -> Path:
        """The checkout, under a name that stays the same from one clone to the next."""
        return ROOT if self.folder == ROOT else self.folder / "project"

    def is_taken(self) -> bool:
        """Whether the checkout that last worked here is another one, and still exists."""
        return self.project.exists() and self.project.resolve() != ROOT

    def lock(self) -> int:
        """Keeps other commands out until the returned descriptor is closed."""
        lock = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another command that works in {self.folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        return lock


def _copy_tree(source: Workspace, target: Workspace) -> None:
    say(f"Another checkout works in {source.folder}. Copying its tree to {target.folder}")
    lock = source.lock()
    partial = target.tree.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    target.folder.mkdir(exist_ok=True)
    run("cp", "-a", source.tree, partial)
    partial.rename(target.tree)
    os.close(lock)


def _own_in_cache(cache: Path, linked: Workspace | None) -> Workspace:
    """Returns a workspace that no other checkout uses, with the tree that this one had."""
    hashes = (hashlib.sha256(os.fsencode(f"{ROOT}\0{n}")).hexdigest() for n in itertools.count())
    candidates = (Workspace(cache / f"{CACHE_NAME}-{digest[:12]}") for digest in hashes)
    own = next(candidate for candidate in candidates if not candidate.is_taken())
    shared = Workspace(cache / CACHE_NAME)
    former = linked or (shared if shared.project.resolve() == ROOT else own)
    if not former.tree.exists() or (former == shared and own.tree.exists()):
        return own
    if not former.is_taken():
        return former
    if not own.tree.exists():
        _copy_tree(former, own)
    return own


def _choose_workspace() -> Workspace:
    if named := os.environ.get(VARIABLE):
        return Workspace(Path(named).expanduser().resolve())
    tree = ROOT / "llvm-project"
    linked = Workspace(tree.resolve().parent) if tree.is_symlink() else None
    # LLVM's tests put paths into shell commands without quoting them.
    if re.search(r"[^\w/.+-]", str(ROOT), re.ASCII):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
        if linked and linked.folder.parent == cache and OURS.fullmatch(linked.folder.name):
            return _own_in_cache(cache, linked)
        if not linked and not tree.exists():
            return _own_in_cache(cache, None)
    return linked or Workspace(ROOT)


def _link(name: Path, target: Path) -> None:
    if name.exists() and not name.is_symlink():
        raise Failure(
            f"{name} is in the way of a link to {target}. Move it, or unset {VARIABLE}."
        )
    name.unlink(missing_ok=True)
    name.symlink_to(target)


def open_workspace() -> Workspace:
    """Returns the workspace, locked against other commands until this one ends."""
    workspace = _choose_workspace()
    workspace.build.mkdir(parents=True, exist_ok=True)
    workspace.lock()
    if workspace.folder != ROOT:
        _link(ROOT / "llvm-project", workspace.tree)
        _link(ROOT / "build", workspace.build)
        _link(workspace.project, ROOT)
    return workspace
