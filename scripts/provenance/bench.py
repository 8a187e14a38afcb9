"""Builds what the topics need, from stock and from the series, and compares the two."""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import real_c, shapes
from .bench_builds import build_programs
from .build import prepare
from .process import Failure, exit_after, output, run
from .workspace import MAJOR, install_packages

COMMON = ("-mlir-disable-threading", "-verify-each=false")
WHOLE = "whole process"
EARLY_CSE = "EarlyCSEPass"  # The row of LLVM's opt, which includes the analyses of the pass.
LAYOUTS = 7  # As many as cmake/Drivers.cmake links.


@dataclass(frozen=True)
class Side:
    """One build with its flags, and the row of its timing report that counts."""

    build: str  # As build_programs names it.
    flags: tuple[str, ...]
    row: str


@dataclass(frozen=True)
class Benchmark:
    topic: str
    shape: Callable[[int], str]
    baseline: Side
    subject: Side
    count_instructions: bool = False
    driver: str = "core-opt"

    @property
    def programs(self) -> list[str]:
        if self.count_instructions:
            return [f"{self.driver}-layout-{seed}" for seed in range(1, LAYOUTS + 1)]
        return [self.driver]


def _same_pass(topic: str, shape: Callable[[int], str], flag: str, row: str) -> Benchmark:
    return Benchmark(topic, shape, Side("stock", (flag,), row), Side("release", (flag,), row))


def _instructions(topic: str, driver: str, *flags: str) -> Benchmark:
    """The topic is alone, since what other topics save would hide what it costs."""
    stock, alone = (Side(name, flags, "Total") for name in ("stock", topic))
    return Benchmark(topic, shapes.mixed, stock, alone, True, driver)


def _with_names(driver: str, *flags: str) -> Benchmark:
    without = Side("release", flags, "Total")
    kept = Side("release", (*flags, "-retain-identifier-names"), "Total")
    return Benchmark("retain-names", shapes.mixed, without, kept, driver=driver)


def _whole_process(shape: Callable[[int], str], *flags: str) -> Benchmark:
    debian, release = (Side(name, flags, WHOLE) for name in ("Debian", "release"))
    return Benchmark("release", shape, debian, release, driver="mlir-opt")


def _against_llvm(flag: str, row: str, rival: str) -> Benchmark:
    llvm = Side("Debian", (f"-passes={rival}",), EARLY_CSE)
    patched = Side("release", (flag,), row)
    return Benchmark("memory-cse", shapes.stb, llvm, patched, driver="convert-opt")


LOWER = ("-convert-scf-to-cf", "-convert-to-llvm", "-reconcile-unrealized-casts")
SORT = ("-sort-commutative-operands",)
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
            Side("release", SORT, "Parser"), Side("release", SORT, "SortCommutativeOperandsPass"),
        )
        for shape in (
            shapes.ladder, shapes.twin_chains, shapes.late_difference, shapes.random_links
        )
    ),
    _instructions("retain-names", "core-opt"),
    _instructions("retain-names", "core-opt", "-canonicalize"),
    _instructions("retain-names", "convert-opt", "-convert-arith-to-llvm"),
    _with_names("core-opt"),
    _with_names("core-opt", "-canonicalize"),
    _with_names("convert-opt", "-convert-arith-to-llvm"),
    _instructions("mergeable-attrs", "core-opt", "-canonicalize"),
    _instructions("mergeable-attrs", "convert-opt", "-convert-arith-to-llvm"),
    _against_llvm("-cse", "CSE", "early-cse"),
    _against_llvm("-memory-cse", "MemoryCSEPass", "early-cse<memssa>"),
    _whole_process(shapes.stb, "-canonicalize"),
    _whole_process(shapes.stb, "-cse"),
    _whole_process(shapes.small_functions, *LOWER),
]


def needed_programs(benchmarks: list[Benchmark]) -> dict[str, set[str]]:
    needed: dict[str, set[str]] = {}
    for benchmark in benchmarks:
        for side in (benchmark.baseline, benchmark.subject):
            needed.setdefault(side.build, set()).update(benchmark.programs)
    return needed


def _command(folders: dict[str, Path], side: Side, file: Path, program: str) -> list[str]:
    if side.row == EARLY_CSE:
        tools, llvm_ir = folders[side.build], file.with_suffix(".ll")
        run(tools / "mlir-translate", "-mlir-to-llvmir", file, "-o", llvm_ir)
        return [str(tools / "opt"), str(llvm_ir), *side.flags, "-disable-verify", "-disable-output"]
    # A whole process runs as people run it, with threads and the verifier.
    flags = side.flags if side.row == WHOLE else side.flags + COMMON
    return [str(folders[side.build] / program), str(file), *flags, "-o", os.devnull]


def measure_time(command: list[str], row: str) -> tuple[float, float]:
    """Returns the milliseconds of one row of the timing report, and the peak memory in MiB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        timed = ["time", "--format=%M", f"--output={peak.name}", *command]
        if row == WHOLE:
            start = time.perf_counter()
            output(*timed)
            return (time.perf_counter() - start) * 1000, int(peak.read()) / 1024
        timing = "-time-passes" if row == EARLY_CSE else "-mlir-timing"
        report = subprocess.run([*timed, timing], capture_output=True, text=True).stderr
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


def compare(benchmark: Benchmark, folders: dict[str, Path], file: Path, runs: int) -> list[str]:
    """Returns the cells for the baseline, the subject, their ratio, and their peak memory."""
    sides = (benchmark.baseline, benchmark.subject)
    if benchmark.count_instructions:
        old, new = (
            statistics.median(
                count_instructions(_command(folders, side, file, layout))
                for layout in benchmark.programs
            )
            for side in sides
        )
        return [f"{old:.0f} M instructions", f"{new:.0f} M", f"{new / old:.3f}", ""]

    # Alternating the two sides lets both see the same drift of the machine.
    commands = [(_command(folders, side, file, benchmark.driver), side.row) for side in sides]
    pairs = [[measure_time(*command) for command in commands] for _ in range(runs)]
    ratio = statistics.median(new[0] / old[0] for old, new in pairs)
    times, peaks = (
        [statistics.median(pair[side][what] for pair in pairs) for side in (0, 1)]
        for what in (0, 1)
    )
    memory = f"{peaks[0]:.0f}, {peaks[1]:.0f}"
    return [f"{times[0]:.0f} ms", f"{times[1]:.0f} ms", f"{ratio:.2f}", memory]


def _describe(side: Side) -> str:
    return " ".join([side.build, *(side.flags if side.row in ("Total", WHOLE) else ()), side.row])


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

    chosen = [benchmark for benchmark in BENCHMARKS if benchmark.topic in args.topics]
    install_packages(f"mlir-{MAJOR}-tools time valgrind")
    if any(benchmark.shape is shapes.stb for benchmark in chosen):
        install_packages(real_c.PACKAGES)
    workspace = prepare()
    folders = {
        name: build_programs(workspace, name, sorted(programs))
        for name, programs in needed_programs(chosen).items()
    }
    file = workspace.build / "bench/input.mlir"
    file.parent.mkdir(exist_ok=True)
    print("| Input | Baseline | Subject | Ratio | Peak MiB |\n|---|---|---|---|---|")
    for benchmark in chosen:
        # Counting is slow, and exact on a smaller input too.
        size = args.size // 5 if benchmark.count_instructions else args.size
        file.write_text(benchmark.shape(size))
        old, new, ratio, memory = compare(benchmark, folders, file, args.runs)
        print(
            f"| {benchmark.shape.__name__} | {_describe(benchmark.baseline)}: {old} "
            f"| {_describe(benchmark.subject)}: {new} | {ratio} | {memory} |",
            flush=True,
        )


if __name__ == "__main__":
    exit_after(main)
