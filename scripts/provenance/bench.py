"""Builds a small driver from stock and from the series, and compares the two."""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import shapes
from .base import BASE
from .build import build, prepare
from .process import Failure, exit_after, git, output, run
from .workspace import Workspace, install_packages

COMMON = ("-mlir-disable-threading", "-verify-each=false", "-o", os.devnull)


@dataclass(frozen=True)
class Side:
    """One driver with its flags, and the row of its timing report that counts."""

    driver: str
    flags: tuple[str, ...]
    row: str


@dataclass(frozen=True)
class Benchmark:
    topic: str
    shape: Callable[[int], str]
    baseline: Side
    subject: Side
    count_instructions: bool = False


def _same_pass(topic: str, shape: Callable[[int], str], flag: str, row: str) -> Benchmark:
    return Benchmark(topic, shape, Side("stock", (flag,), row), Side("patched", (flag,), row))


SORT = ("-sort-commutative-operands",)
STOCK_TOTAL = Side("stock", (), "Total")
BENCHMARKS = [
    _same_pass("cse", shapes.mixed, "-cse", "CSE"),
    _same_pass("cse", shapes.small_functions, "-pass-pipeline=any(func.func(cse))", "CSE"),
    *(
        _same_pass("constant-locations", shape, "-canonicalize", "Canonicalizer")
        for shape in (shapes.equal_constants, shapes.distinct_constants)
    ),
    *(
        Benchmark(
            "commutative-sort", shape,
            Side("patched", SORT, "Parser"), Side("patched", SORT, "SortCommutativeOperandsPass"),
        )
        for shape in (
            shapes.ladder, shapes.twin_chains, shapes.late_difference, shapes.random_links
        )
    ),
    Benchmark("retain-names", shapes.mixed, STOCK_TOTAL, Side("patched", (), "Total"), True),
    Benchmark(
        "retain-names", shapes.mixed, STOCK_TOTAL,
        Side("patched", ("-retain-identifier-names",), "Total"),
    ),
]


def _unpack_stock(workspace: Workspace, source: Path) -> None:
    if source.exists():
        return
    partial = source.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    git(workspace.tree, "archive", "-o", partial / "base.tar", BASE, "cmake", "mlir")
    run("tar", "--extract", "-f", "base.tar", cwd=partial)
    (partial / "base.tar").unlink()
    partial.rename(source)


def build_drivers(workspace: Workspace) -> Path:
    folder = workspace.build / "bench"
    _unpack_stock(workspace, folder / "stock-source")
    # The series changes only what is generated for SPIR-V, so both drivers borrow one generator.
    tblgen = build(workspace, "quick", ["mlir-tblgen"]) / "bin/mlir-tblgen"
    if not (folder / tblgen.name).exists():
        shutil.copy(tblgen, folder)
    for name, tree in (("stock", folder / "stock-source"), ("patched", workspace.tree)):
        settings = [f"PROVENANCE_TREE={tree}", f"MLIR_TABLEGEN={folder / tblgen.name}"]
        build(workspace, "bench", ["core-opt"], settings, folder / name)
    return folder


def _command(folder: Path, side: Side, file: Path, program: str = "core-opt") -> list[str]:
    return [str(folder / side.driver / "bin" / program), str(file), *side.flags, *COMMON]


def measure_time(command: list[str], row: str) -> tuple[float, float]:
    """Returns the milliseconds of one row of the timing report, and the peak memory in MiB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        timed = ["time", "--format=%M", f"--output={peak.name}", *command, "-mlir-timing"]
        report = subprocess.run(timed, capture_output=True, text=True).stderr
        found = re.search(rf"([\d.]+) \([ \d.]+%\)\s+{row}$", report, re.MULTILINE)
        if not found:
            raise Failure(f"{' '.join(command)} reported no time for {row}:\n{report}")
        return float(found[1]) * 1000, int(peak.read()) / 1024


def count_instructions(command: list[str]) -> float:
    """Returns millions of instructions."""
    with tempfile.NamedTemporaryFile("r") as counts:
        options = ("--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}")
        output("valgrind", *options, *command)
        return int(counts.read().rpartition("summary:")[2]) / 1e6


def compare(benchmark: Benchmark, folder: Path, file: Path, runs: int) -> list[str]:
    """Returns the cells for the baseline, the subject, their ratio, and their peak memory."""
    sides = (benchmark.baseline, benchmark.subject)
    if benchmark.count_instructions:
        layouts = [program.name for program in (folder / "stock/bin").glob("layout-*")]
        old, new = (
            statistics.median(
                count_instructions(_command(folder, side, file, layout)) for layout in layouts
            )
            for side in sides
        )
        return [f"{old:.0f} M instructions", f"{new:.0f} M", f"{new / old:.3f}", ""]

    # Alternating the two sides lets both see the same drift of the machine.
    pairs = [
        [measure_time(_command(folder, side, file), side.row) for side in sides]
        for _ in range(runs)
    ]
    ratio = statistics.median(new[0] / old[0] for old, new in pairs)
    times, peaks = (
        [statistics.median(pair[side][what] for pair in pairs) for side in (0, 1)]
        for what in (0, 1)
    )
    memory = f"{peaks[0]:.0f}, {peaks[1]:.0f}"
    return [f"{times[0]:.0f} ms", f"{times[1]:.0f} ms", f"{ratio:.2f}", memory]


def _describe(side: Side) -> str:
    return " ".join([side.driver, *(side.flags if side.row == "Total" else ()), side.row])


def main() -> None:
    topics = list(dict.fromkeys(benchmark.topic for benchmark in BENCHMARKS))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("topics", nargs="*", default=topics, help=", ".join(topics))
    parser.add_argument("--runs", type=int, default=11, help="runs of each side (default: 11)")
    parser.add_argument("--size", type=int, default=100_000, help="ops (default: 100000)")
    args = parser.parse_args()
    if unknown := set(args.topics) - set(topics):
        parser.error(f"there is no benchmark for {', '.join(sorted(unknown))}")
    if args.runs < 1 or args.size < 1000:
        parser.error("--runs must be at least 1, and --size at least 1000")

    install_packages("time valgrind")
    folder = build_drivers(prepare())
    print("| Input | Baseline | Subject | Ratio | Peak MiB |\n|---|---|---|---|---|")
    for benchmark in BENCHMARKS:
        if benchmark.topic in args.topics:
            file = folder / "input.mlir"
            # Counting is slow, and exact on a smaller input too.
            size = args.size // 5 if benchmark.count_instructions else args.size
            file.write_text(benchmark.shape(size))
            old, new, ratio, memory = compare(benchmark, folder, file, args.runs)
            print(
                f"| {benchmark.shape.__name__} | {_describe(benchmark.baseline)}: {old} "
                f"| {_describe(benchmark.subject)}: {new} | {ratio} | {memory} |",
                flush=True,
            )


if __name__ == "__main__":
    exit_after(main)
