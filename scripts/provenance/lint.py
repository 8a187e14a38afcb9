"""Runs clang-format and clang-tidy, with LLVM's configuration, on the lines that the series adds.

clang-tidy compiles each touched file without the precompiled header, which would hide a missing
#include. That takes minutes, so unlike clang-tidy-diff.py this remembers the files that passed.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .base import BASE
from .build import TOOLS, build, prepare
from .process import Failure, exit_after, git, output, say
from .workspace import MAJOR, Workspace

Lines = list[tuple[int, int]]

PCH_OR_OUTPUT = re.compile(r" -Xclang -include(-pch)? -Xclang \S+| -Winvalid-pch| -[oc] \S+")

# These checks fire on any code that follows MLIR's conventions.
UNFIT_CHECKS = (
    "llvm-header-guard",  # It wants LLVM_MLIR_ in the guards of mlir/lib.
    "misc-override-with-different-visibility",  # Pass::runOnOperation is protected.
    "clang-diagnostic-deprecated-declarations",  # libstdc++ 12 trips it in std::stable_sort.
)
# And these on GoogleTest's TEST, and on a fixture that is a listener too.
UNFIT_FOR_TESTS = ("misc-use-internal-linkage", "misc-multiple-inheritance")


def added_lines(tree: Path) -> dict[Path, Lines]:
    added: dict[Path, Lines] = {}
    for line in git(tree, "diff", "-U0", BASE, "--", "*.cpp", "*.h").splitlines():
        if line.startswith("+++ b/"):
            lines = added[tree / line.removeprefix("+++ b/")] = []
        elif hunk := re.match(r"@@ \S+ \+(\d+)(?:,(\d+))?", line):
            first, count = int(hunk[1]), int(hunk[2] or 1)
            if count:
                lines.append((first, first + count - 1))
    return added


def _lint_flags(command: str) -> list[str]:
    # clang-tidy skips system headers, which halves its time. Ours are checked on their own.
    return shlex.split(PCH_OR_OUTPUT.sub("", command).replace(" -I", " -isystem"))[1:]


def compile_flags(workspace: Workspace) -> dict[Path, list[str]]:
    """Returns the flags of each source, and for any other file those of a header."""
    entries = json.loads((workspace.build / "compile_commands.json").read_text())
    flags = {
        Path(entry["file"]): _lint_flags(entry["command"]) for entry in entries
    }
    header_flags = ["-xc++-header", *flags[workspace.tree / "mlir/lib/IR/Operation.cpp"]]
    return defaultdict(lambda: header_flags, flags)


def can_compile(workspace: Workspace, file: Path) -> bool:
    # The Python bindings do not compile without nanobind, which the build does not need.
    in_bindings = "Bindings" in file.relative_to(workspace.tree).parts
    return file.suffix in (".cpp", ".h") and not in_bindings


def complaints_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return done.stdout + done.stderr if done.returncode else ""


def check_format(tree: Path) -> str:
    tool = f"clang-format-{MAJOR}"
    options = ("--binary", tool, "--diff", "--extensions", "c,cpp,h")
    return complaints_of("git", "-C", tree, tool, *options, BASE)


@dataclass(frozen=True)
class Job:
    file: Path
    lines: Lines
    flags: list[str]

    def check_tidy(self, passed: Path) -> str:
        """Skips a file that has passed before with the same text and the same headers."""
        only = json.dumps([{"name": str(self.file), "lines": self.lines or [(1, 1)]}])
        text = output(f"clang++-{MAJOR}", *self.flags, "-E", self.file)
        stamp = passed / hashlib.sha256(
            os.fsencode(text + only) + self.file.read_bytes()
        ).hexdigest()
        if stamp.exists():
            return ""
        say(f"clang-tidy {self.file.name}")
        unfit = UNFIT_CHECKS + (UNFIT_FOR_TESTS if "unittests" in self.file.parts else ())
        complaints = complaints_of(
            f"clang-tidy-{MAJOR}", "--quiet", "--warnings-as-errors=*", f"--line-filter={only}",
            f"--checks=-{',-'.join(unfit)}", self.file, "--", *self.flags,
        )
        if not complaints:
            stamp.touch()
        return complaints


def main() -> None:
    workspace = prepare()
    build(workspace, "quick", TOOLS)
    flags = compile_flags(workspace)
    jobs = [Job(file, lines, flags[file]) for file, lines in added_lines(workspace.tree).items()]
    passed = workspace.build / "passed-clang-tidy"
    passed.mkdir(exist_ok=True)

    def check(job: Job) -> str:
        return job.check_tidy(passed) if can_compile(workspace, job.file) else ""

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        complaints = check_format(workspace.tree) + "".join(pool.map(check, jobs))
    if complaints:
        raise Failure(f"the series has lint:\n{complaints}")
    print(f"{len(jobs)} C++ files are clean")


if __name__ == "__main__":
    exit_after(main)
