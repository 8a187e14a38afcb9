"""Compiles a file of this folder, and asks gdb about its variables."""

import os
import re
import subprocess
from pathlib import Path

from provenance.workspace import MAJOR

HERE = Path(__file__).parent
BIN = Path(os.environ.get("PROVENANCE_BIN", HERE.parents[1] / "build/bin"))
LOWERING = """
    -convert-scf-to-cf -convert-to-llvm -reconcile-unrealized-casts
    -ensure-debug-info-scope-on-llvm-func -add-debug-variables -mlir-print-debuginfo
""".split()
GONE = "<optimized out>"


def pipe(text: str, *command: str | Path) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0 and "invalid debug info" not in done.stderr, done.stderr
    return done.stdout


class Program:
    def __init__(self, name: str, folder: Path, *passes: str, level: str = "-O0") -> None:
        self.source = HERE / name
        self.executable = folder / "program"
        lowered = pipe(
            "", BIN / "mlir-opt", self.source, "-retain-identifier-names", *passes, *LOWERING
        )
        self.ir = pipe(lowered, BIN / "mlir-translate", "-mlir-to-llvmir")
        pipe(self.ir, f"clang-{MAJOR}", "-w", level, "-x", "ir", "-", "-o", self.executable)

    def line(self, text: str) -> str:
        """Returns the place of the only line that contains `text`."""
        lines = self.source.read_text().splitlines()
        (number,) = (n for n, line in enumerate(lines, 1) if text in line)
        return f"{self.source.name}:{number}"

    def print(self, place: str, *expressions: str, skip: int = 0, up: int = 0) -> list[str]:
        """Stops at `place`, after passing it `skip` times, and returns the printed values."""
        commands = [f"break {place}", f"ignore 1 {skip}", "run", f"up {up}"]
        for expression in expressions:
            commands += ["echo ANSWER:", f"output {expression}", r"echo \n"]
        session = subprocess.run(
            ["gdb", "-nx", "-batch", *(f"-ex={command}" for command in commands), self.executable],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300,
        ).stdout
        assert re.search(r"^Breakpoint 1[.,]", session, re.M), session
        return re.findall(r"ANSWER:(.*)", session)
