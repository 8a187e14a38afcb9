"""The builds that the benchmarks compare."""

from pathlib import Path

from .base import tree_with
from .build import build
from .needs import with_needs
from .patches import Patch, read_series
from .process import git
from .workspace import Workspace, installed_tools


def _unpack(workspace: Workspace, patches: list[Patch], source: Path) -> None:
    """Makes the folder hold MLIR with the patches, touching only the files that differ."""
    wanted = tree_with(workspace.tree, patches)
    source.mkdir(parents=True, exist_ok=True)
    restore = ("restore", f"--source={wanted}", "--staged", "--worktree", "cmake", "mlir")
    git(workspace.tree, f"--work-tree={source}", *restore, index=source / "index")


def build_programs(workspace: Workspace, name: str, programs: list[str]) -> Path:
    """Returns the folder that has the programs of the named build.

    That is "Debian", "release", "stock", or a topic: stock with only that topic and what it needs.
    """
    if name == "Debian":
        return installed_tools()
    if name == "release":
        return build(workspace, "release", programs) / "bin"
    folder = workspace.build / "bench"
    tree = folder / f"{name}-source"
    _unpack(workspace, [] if name == "stock" else with_needs(read_series(), [name]), tree)
    # Borrowing a generator spares building an optimized one.
    settings = [f"PROVENANCE_TREE={tree}", f"MLIR_TABLEGEN={installed_tools() / 'mlir-tblgen'}"]
    return build(workspace, "bench", programs, settings, folder / name) / "bin"
