"""The name of what a tree holds, for --version and the package."""

import hashlib
import os
from pathlib import Path

from .base import BASE
from .process import git


def _content(file: Path) -> bytes:
    if file.is_symlink():
        return b"link " + os.fsencode(file.readlink())
    return b"file " + file.read_bytes() if file.is_file() else b"none"


def revision(tree: Path) -> str:
    """Hashes the release's name and all files that differ from it, committed or not."""
    names = git(tree, "diff", "--name-only", "--no-renames", "-z", BASE, "--")
    names += git(tree, "ls-files", "--others", "--exclude-standard", "-z")
    digest = hashlib.sha256(os.fsencode(git(tree, "log", "-1", "--format=%s", BASE, "--")))
    for name in sorted(set(names.split("\0")[:-1])):
        digest.update(os.fsencode(f"{name}\0") + hashlib.sha256(_content(tree / name)).digest())
    return digest.hexdigest()[:12]
