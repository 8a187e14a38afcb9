"""Shows stock and patched side by side for each topic, and checks both results."""

import argparse
import configparser
import os
import shutil
import tempfile
import textwrap
from itertools import zip_longest
from pathlib import Path

from .build import add_tools_options, build_tools
from .process import Failure, exit_after, output
from .workspace import MAJOR, ROOT, install_packages, installed_tools

FOLDER = ROOT / "examples/demo"


def read_demos() -> configparser.ConfigParser:
    demos = configparser.ConfigParser(interpolation=None)
    demos.read(FOLDER / "demos.ini", encoding="utf-8")
    return demos


def _run(command: str, tools: Path, flag: str) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        path = f"{tools}:{os.environ['PATH']}"
        env = {"PATH": path, "flag": flag, "major": MAJOR, "scratch": scratch}
        return output("bash", "-o", "pipefail", "-c", command, cwd=FOLDER, env=os.environ | env)


def _print_side_by_side(left: str, right: str) -> None:
    width = max(30, (shutil.get_terminal_size((160, 0)).columns - 3) // 2)
    columns = (
        [part for line in text.splitlines() for part in textwrap.wrap(line, width)]
        for text in (left, right)
    )
    for old, new in zip_longest(*columns, fillvalue=""):
        print(f"{old:{width}} | {new}".rstrip())


def show(demo: configparser.SectionProxy, stock: Path, patched: Path) -> list[str]:
    """Returns the ways in which the results are not those described."""
    flag = demo.get("flag", "")
    results = {
        "stock": _run(demo["command"], stock, ""),
        "patched": _run(demo["command"], patched, flag),
    }
    print(f"\n== {demo.name}\n\n{(FOLDER / demo['input']).read_text()}")
    print(f"$ {demo['command']}\n")
    _print_side_by_side(
        f"Stock\n{results['stock']}", f"Patched{flag and f', flag={flag}'}\n{results['patched']}"
    )
    return [
        f"{demo.name}: {side} should {'' if side == owner else 'not '}print '{demo[owner]}'"
        for side, text in results.items()
        for owner in results
        if (demo[owner] in " ".join(text.split())) != (side == owner)
    ]


def main() -> None:
    demos = read_demos()
    parser = argparse.ArgumentParser(prog="scripts/demo", description=__doc__)
    parser.add_argument("topics", nargs="*", help=", ".join(demos.sections()))
    add_tools_options(parser)
    args = parser.parse_args()
    if unknown := set(args.topics) - set(demos.sections()):
        parser.error(f"there is no demo of {', '.join(sorted(unknown))}")

    install_packages(f"clang-{MAJOR} gdb glslang-tools llvm-{MAJOR} mlir-{MAJOR}-tools spirv-tools")
    patched = args.bin or build_tools(args.preset)
    stock = installed_tools()
    topics = args.topics or demos.sections()
    if faults := [fault for topic in topics for fault in show(demos[topic], stock, patched)]:
        raise Failure("\nerror: ".join(faults))


if __name__ == "__main__":
    exit_after(main)
