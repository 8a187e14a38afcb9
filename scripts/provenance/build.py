"""Gets LLVM, applies the series, and builds mlir-opt and mlir-translate."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .base import ensure_base
from .package import make_package
from .patches import read_series, revision
from .process import exit_after, run
from .tree import Tree
from .workspace import ROOT, Workspace, install_packages, open_workspace

TOOLCHAIN = "ccache clang-22 cmake lld-22 ninja-build xz-utils"
PACKAGES = f"""{TOOLCHAIN} libcurl4-openssl-dev libedit-dev libzstd-dev llvm-22-dev llvm-22-tools
    zlib1g-dev"""
TOOLS = ("mlir-opt", "mlir-translate")


def add_source_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        help="where to get LLVM if there is no llvm-project/ yet: a tarball, or a git path or "
        "URL that has the release's tag (default: Debian's source package)",
    )


def apply(workspace: Workspace, source: str | None) -> None:
    series = read_series()
    ensure_base(workspace, source)
    Tree(workspace.tree).apply(series)


def prepare(source: str | None = None, packages: str = PACKAGES) -> Workspace:
    install_packages(packages)
    workspace = open_workspace()
    apply(workspace, source)
    return workspace


def build(
    workspace: Workspace,
    preset: str,
    targets: Sequence[str],
    definitions: Sequence[str] = (),
    folder: Path | None = None,
) -> Path:
    """Builds the targets, configuring first if need be. Returns the build folder."""
    folder = folder or (workspace.build if preset == "quick" else workspace.build / preset)
    presets = (ROOT / "CMakePresets.json").read_bytes()
    stamp = folder / "configured-presets.json"
    if definitions or not stamp.exists() or stamp.read_bytes() != presets:
        settings = [f"-D{text}" for text in (f"PROVENANCE_TREE={workspace.tree}", *definitions)]
        run("cmake", "--preset", preset, "-S", workspace.project, "-B", folder, *settings)
        stamp.write_bytes(presets)
    version = folder / "revision.inc"
    text = f'", revision {revision(read_series())}"\n'
    if not version.exists() or version.read_text() != text:
        version.write_text(text)
    run("cmake", "--build", folder, "--target", *targets)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/build", description=__doc__)
    parser.add_argument("targets", nargs="*", default=TOOLS, help="build these targets instead")
    parser.add_argument("--preset", choices=("quick", "monorepo"), default="quick")
    parser.add_argument(
        "-D", action="append", default=[], metavar="NAME=VALUE", help="set a CMake variable"
    )
    parser.add_argument("--package", action="store_true", help="build all, and archive it")
    add_source_option(parser)
    args = parser.parse_args()
    targets = ["all"] if args.package else args.targets
    workspace = prepare(args.source, TOOLCHAIN if args.preset == "monorepo" else PACKAGES)
    folder = build(workspace, args.preset, targets, args.D)
    print(f"The tools are in {folder / 'bin'}")
    if args.package:
        print(f"The package is {make_package(folder, args.preset)}")


if __name__ == "__main__":
    exit_after(main)
