"""Gets LLVM, applies the series, and builds mlir-opt and mlir-translate."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from .base import ensure_base
from .package import make_package
from .patches import read_series
from .process import Failure, exit_after, run
from .revision import revision
from .tree import Tree
from .workspace import MAJOR, ROOT, Workspace, install_packages, open_workspace

TOOLCHAIN = f"ccache clang-{MAJOR} cmake lld-{MAJOR} ninja-build xz-utils"
PACKAGES = f"""{TOOLCHAIN} libcurl4-openssl-dev libedit-dev libzstd-dev llvm-{MAJOR}-dev
    llvm-{MAJOR}-tools zlib1g-dev"""
TOOLS = ("mlir-opt", "mlir-translate")
COMPILERS = (f"CMAKE_C_COMPILER=clang-{MAJOR}", f"CMAKE_CXX_COMPILER=clang++-{MAJOR}")
PRESETS = ("quick", "release", "monorepo")


def add_source_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--source",
        help="where to get LLVM if there is no llvm-project/ yet: a tarball, or a git path or "
        "URL that has the release's tag (default: Debian's source package)",
    )


def add_preset_option(parser: argparse.ArgumentParser, choices: Sequence[str] = PRESETS) -> None:
    parser.add_argument("--preset", choices=choices, default="quick", help="default: quick")


def apply(workspace: Workspace, source: str | None) -> None:
    series = read_series()
    ensure_base(workspace, source)
    Tree(workspace.tree).apply(series)


def prepare(source: str | None = None, preset: str = "quick") -> Workspace:
    install_packages(TOOLCHAIN if preset == "monorepo" else PACKAGES)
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
    folder = folder or workspace.build_of(preset)
    presets = (ROOT / "CMakePresets.json").read_bytes()
    stamp = folder / "configured-presets.json"
    if definitions or not stamp.exists() or stamp.read_bytes() != presets:
        tree = f"PROVENANCE_TREE={workspace.tree}"
        settings = [f"-D{text}" for text in (*COMPILERS, tree, *definitions)]
        run("cmake", "--preset", preset, "-S", workspace.project, "-B", folder, *settings)
        stamp.write_bytes(presets)
    version = folder / "revision.inc"
    text = f'", revision {revision(workspace.tree)}"\n'
    if not version.exists() or version.read_text() != text:
        version.write_text(text)
    run("cmake", "--build", folder, "--target", *targets)
    return folder


def build_tools(preset: str) -> Path:
    """Returns the folder of the preset's mlir-opt and mlir-translate, brought up to date."""
    return build(prepare(preset=preset), preset, TOOLS) / "bin"


def add_tools_options(parser: argparse.ArgumentParser) -> None:
    add_preset_option(parser)
    parser.add_argument("--bin", type=tools_folder, help="use the patched tools in this folder")


def tools_folder(name: str) -> Path:
    if not all((Path(name) / tool).is_file() for tool in TOOLS):
        raise argparse.ArgumentTypeError(f"{name} does not hold {' and '.join(TOOLS)}")
    return Path(name).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/build", description=__doc__)
    parser.add_argument("targets", nargs="*", default=TOOLS, help="build these targets instead")
    add_preset_option(parser)
    parser.add_argument(
        "-D", action="append", default=[], metavar="NAME=VALUE", help="set a CMake variable"
    )
    parser.add_argument("--package", action="store_true", help="build all, and archive it")
    add_source_option(parser)
    args = parser.parse_args()
    targets = ["all"] if args.package else args.targets
    workspace = prepare(args.source, args.preset)
    built = revision(workspace.tree) if args.package else ""
    folder = build(workspace, args.preset, targets, args.D)
    print(f"The tools are in {folder / 'bin'}")
    if args.package:
        if revision(workspace.tree) != built:
            raise Failure("llvm-project/ changed during the build. Run the command again.")
        print(f"The package is {make_package(folder, args.preset, built)}")


if __name__ == "__main__":
    exit_after(main)
