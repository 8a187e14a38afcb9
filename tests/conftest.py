"""A copy of the project whose base is a toy repository."""

import copy
import hashlib
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from provenance.workspace import MAJOR

ROOT = Path(__file__).parents[1]
TRAILERS = "Topic: greeting\nUpstream-Status: Pending"


class Toy:
    def __init__(self, folder, name="project"):
        self.env = {
            key: value for key, value in os.environ.items()
            if not key.startswith(("GIT_", "MLIR_PROVENANCE"))
        }
        self.env |= {"XDG_CACHE_HOME": str(folder / "cache"), "GIT_CONFIG_GLOBAL": os.devnull}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "Tester", f"GIT_{role}_EMAIL": "test@example.com"}

        self.upstream = folder / "up stream"
        (self.upstream / "mlir").mkdir(parents=True)
        (self.upstream / "mlir/words.txt").write_text("one\ntwo\nthree\n")
        (self.upstream / "mlir/other.txt").write_text("other\n")
        (self.upstream / "cmake").mkdir()
        (self.upstream / "cmake/README").touch()
        self.tarball = folder / "toy 1.0.tar.xz"
        with tarfile.open(self.tarball, "w:xz") as archive:
            archive.add(self.upstream, "toy")
        for command in (["init"], ["add", "."], ["commit", "-m", "Toy"], ["tag", "toy-1.0"]):
            self.git(*command, cwd=self.upstream)

        self.move_to(folder / name)
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        self.patches.mkdir()
        (self.patches / "series").touch()
        (self.patches / "base").write_text(
            f"[base]\nversion = {MAJOR}.0\ntag = toy-1.0\n"
            f"[tarballs]\ntoy = {hashlib.sha256(self.tarball.read_bytes()).hexdigest()}\n"
            f"[trees]\nmlir = {self.git('rev-parse', 'HEAD:mlir', cwd=self.upstream)}"
        )

    def move_to(self, root):
        self.root, self.tree, self.patches = root, root / "llvm-project", root / "patches"

    def copy(self, name, links):
        """Returns another checkout, with or without the links to the work folder."""
        other = copy.copy(self)
        other.move_to(self.root.with_name(name))
        ignore = None if links else shutil.ignore_patterns("llvm-project")
        shutil.copytree(self.root, other.root, symlinks=True, ignore=ignore)
        return other

    def git(self, *arguments, cwd=None):
        return subprocess.run(
            ["git", *arguments], cwd=cwd or self.tree, env=self.env,
            check=True, capture_output=True, text=True,
        ).stdout

    def series(self, *arguments, fails=False):
        return self.script("series", *arguments, fails=fails)

    def script(self, name, *arguments, fails=False):
        """Runs a script, and returns all that it prints."""
        done = subprocess.run(
            [self.root / "scripts" / name, *arguments], env=self.env, capture_output=True, text=True
        )
        assert bool(done.returncode) == fails and "Traceback" not in done.stderr, done.stderr
        return done.stdout + done.stderr

    def apply(self, fails=False):
        return self.series("apply", "--source", self.tarball, fails=fails)

    def commit(self, file, text, title, rest=f"Because.\n\n{TRAILERS}"):
        (self.tree / "mlir" / file).write_bytes(text.encode())
        self.git("add", ".")
        self.git("commit", "-m", f"{title}\n\n{rest}")

    def read(self, file):
        return (self.tree / "mlir" / file).read_bytes().decode()

    def snapshot(self):
        return {file: file.read_bytes() for file in self.patches.rglob("*") if file.is_file()}

    def add_two_patches(self):
        self.apply()
        self.commit("words.txt", "one\n2\nthree\n", "[mlir] Use a digit")
        self.commit("new.txt", "new\n", "[mlir] Add a file")
        self.series("export")
        return self


@pytest.fixture
def make_toy(tmp_path):
    return lambda name="project": Toy(tmp_path, name)


@pytest.fixture
def toy(make_toy):
    return make_toy().add_two_patches()


@pytest.fixture
def fake(tmp_path):
    """Writes a shell script, by default into a folder that is meant for the PATH."""
    def write(name, body, folder="fakes"):
        file = tmp_path / folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"#!/bin/sh\n{body}\n")
        file.chmod(0o755)
        return file.parent
    return write
