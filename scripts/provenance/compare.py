"""Compares with stock on mlir/test and on real C: no new crash, hang, refusal or lost line."""

import argparse
import os
import re
import shlex
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from . import real_c
from .build import add_tools_options, build_tools, tools_folder
from .corpus import C, Batch, Input, Mode, batches
from .lost_lines import lost_lines
from .process import Failure, exit_after, say
from .trial import End, Outcome, Tools
from .workspace import MAJOR, ROOT, install_packages, installed_tools

TESTS = ROOT / "llvm-project/mlir/test"
SUFFIXES = (".mlir", ".ll")
STOCK_TIMEOUT = 10  # It is optimized, and some tests make it loop.
LOST_LINE = "lost line"
EXPECTED = "expected error"
FAULTS = (End.CRASHED.value, End.HUNG.value, End.REFUSED.value, LOST_LINE)


@dataclass(frozen=True)
class Finding:
    kind: str
    details: list[str]  # One for each offence.
    input: Input
    outcome: Outcome


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    stock_ends: Counter[tuple[str, End]] = field(default_factory=Counter)  # By mode.


def _expects(item: Input, error: str) -> bool:
    return any(text in error for text in re.findall(r"expected-error.*?\{\{(.+)\}\}", item.text))


def judge(mode: Mode, item: Input, old: Outcome, new: Outcome) -> Finding | None:
    if not old.is_orderly:
        return None
    if not new.is_orderly:
        return Finding(new.end.value, [new.printed], item, new)
    if (old.end, new.end) == (End.ACCEPTED, End.REFUSED):
        kind = EXPECTED if _expects(item, new.printed) else new.end.value
        return Finding(kind, [new.printed], item, new)
    if mode.reader and old.end == new.end == End.ACCEPTED and old.printed != new.printed:
        if lost := lost_lines(mode.reader(old.printed), mode.reader(new.printed)):
            details = [f"{each.function}, line {each.line} on stock: {each.text}" for each in lost]
            return Finding(LOST_LINE, details, item, new)
    return None


def compare(batch: Batch, stock: Tools, ours: Tools) -> Report:
    report, inputs = Report(), batch.inputs
    for mode in batch.modes:
        olds = stock.run(mode.pipeline, [item.text for item in inputs])
        report.stock_ends.update((mode.name, old.end) for old in olds)
        # Where stock crashes or hangs, nothing can be worse.
        pairs = [(item, old) for item, old in zip(inputs, olds) if old.is_orderly]
        news = ours.run(mode.pipeline, [item.text for item, _ in pairs])
        for (item, old), new in zip(pairs, news):
            if finding := judge(mode, item, old, new):
                if new.text != item.in_place and new.end != End.HUNG:
                    # Alone, it is easier to reproduce, and its lines are those of its file.
                    alone = (side.run_one(mode.pipeline, item.in_place) for side in (stock, ours))
                    finding = judge(mode, item, *alone) or finding
                report.findings.append(finding)
        inputs = [item for (item, _), new in zip(pairs, news) if new.end == End.ACCEPTED]
    return report


def _find_files(names: list[str]) -> list[Path]:
    files = []
    for name in names:
        path = Path(name) if Path(name).exists() else TESTS / name
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if file.suffix in SUFFIXES)
        else:
            found = [path] if path.is_file() and path.suffix in SUFFIXES else []
        if not found:
            raise Failure(f"'{name}' names no .mlir or .ll file, here or in {TESTS}.")
        files += found
    return list(dict.fromkeys(files))


def _print_findings(findings: list[Finding], tools: Path) -> None:
    folder = Path(tempfile.mkdtemp(prefix="mlir-compare-"))
    for number, finding in enumerate(findings, 1):
        saved = folder / f"{number}.txt"
        saved.write_bytes(os.fsencode(finding.outcome.text))
        print(f"{finding.kind}: {finding.input.name}:{finding.input.line}")
        for detail in filter(None, finding.details):
            print(f"    {os.fsencode(detail[:300]).decode(errors='replace')}")
        steps = [shlex.join([str(tools / tool), *rest]) for tool, *rest in finding.outcome.pipeline]
        steps[0] += f" < {shlex.quote(str(saved))}"
        print(f"    $ {' | '.join(steps)}")


def _print_counts(report: Report) -> int:
    """Returns the number of offences."""
    modes: dict[str, Counter[End]] = defaultdict(Counter)
    for (name, end), count in report.stock_ends.items():
        modes[name][end] = count
    for name, ends in modes.items():
        accepted, refused = ends[End.ACCEPTED], ends[End.REFUSED]
        print(
            f"{name}: {ends.total()} inputs; stock accepts {accepted}, refuses {refused}, "
            f"and crashes or hangs on {ends.total() - accepted - refused}"
        )
    counts = Counter(finding.kind for finding in report.findings for _ in finding.details)
    print(f"Assertion failures, which stock may share: {counts[End.ASSERTED.value]}")
    print(f"Errors that their test expects, and that stock misses: {counts[EXPECTED]}")
    print("Worse than stock: " + ", ".join(f"{kind} {counts[kind]}" for kind in FAULTS))
    return sum(counts[kind] for kind in FAULTS)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__)
    parser.add_argument("files", nargs="*", help="only these files or folders of tests")
    parser.add_argument(
        "--c", nargs="*", choices=real_c.LIBRARIES, metavar="LIBRARY",
        help=f"only the C part, or these of its libraries: {', '.join(real_c.LIBRARIES)}",
    )
    add_tools_options(parser)
    parser.add_argument("--stock", type=tools_folder, help="use the stock tools in this folder")
    parser.add_argument(
        "--timeout", type=float, default=60,
        help="seconds until a run counts as a hang, and as many for each MB of input (default: 60)",
    )
    args = parser.parse_args()
    if not 0 < args.timeout <= 86400:
        parser.error("--timeout must be more than 0 and at most 86400")

    everything = not args.files and args.c is None
    libraries = args.c or (real_c.LIBRARIES if everything or args.c is not None else ())
    install_packages(real_c.PACKAGES if libraries else f"llvm-{MAJOR} mlir-{MAJOR}-tools")
    ours = Tools(args.bin or build_tools(args.preset), args.timeout)
    stock = Tools(args.stock or installed_tools(), min(args.timeout, STOCK_TIMEOUT))
    files = _find_files([str(TESTS)] if everything else args.files)

    def compare_library(name: str) -> Report:
        item = Input(f"stb_{name}.h", 1, real_c.import_c(real_c.source_of(name)))
        return compare(Batch((C,), [item]), stock, ours)

    say(f"Comparing {ours.folder} with {stock.folder}")
    total = Report()
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        jobs = [pool.submit(compare_library, name) for name in libraries]
        jobs += [pool.submit(compare, batch, stock, ours) for batch in batches(files)]
        for job in jobs:
            total.findings += job.result().findings
            total.stock_ends += job.result().stock_ends
    finally:
        pool.shutdown(cancel_futures=True)

    if total.findings:
        total.findings.sort(key=lambda finding: finding.kind not in FAULTS)
        _print_findings(total.findings, ours.folder)
    sys.exit(1 if _print_counts(total) else 0)


if __name__ == "__main__":
    exit_after(main)
