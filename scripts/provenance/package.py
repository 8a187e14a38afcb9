"""An archive of all that a build installs."""

import tempfile
from pathlib import Path

from .process import output, run, say


def make_package(folder: Path, preset: str, revision: str) -> Path:
    name = f"mlir-provenance-{revision}-{preset}"
    archive = folder / f"{name}.tar.zst"
    say(f"Packing {archive.name}")
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        output("cmake", "--install", folder, "--strip", "--prefix", Path(staging) / name)
        run("cmake", "-E", "tar", "cf", archive.name, "--zstd", name, cwd=Path(staging))
        (Path(staging) / archive.name).replace(archive)
    return archive
