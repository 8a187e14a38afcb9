"""Runs the random programs, and gives a meaning to the ops in them that have no lowering."""

import functools
import os
import re
import subprocess
from pathlib import Path

from provenance.workspace import MAJOR

BIN = Path(os.environ.get("PROVENANCE_BIN", Path(__file__).parents[2] / "build/bin"))
LOWERING = """
    -convert-bufferization-to-memref -expand-strided-metadata -lower-affine
    -convert-scf-to-cf -convert-to-llvm -reconcile-unrealized-casts
""".split()


def pipe(text: str, *command: str | Path) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@functools.cache
def opt(text: str, *flags: str) -> str:
    return pipe(text, BIN / "mlir-opt", *flags)


def copy(value: str) -> str:
    return f"arith.ori {value}, {value} : i32"


def model_shuffles(printed: str) -> str:
    """Makes a shuffle add its depth of nesting, which stands for the set of active lanes."""
    def model(match: re.Match[str]) -> str:
        indent, result, operand = match.groups()
        depth = f"{result}.depth"
        return (
            f"{depth} = arith.constant {len(indent)} : i32\n"
            f"{result} = arith.addi {operand}, {depth} : i32"
        )

    return re.sub(r"(?m)^( *)(%\w+), %\w+ = gpu\.shuffle +xor (%\w+),.*", model, printed)


def model_graphs(text: str) -> str:
    """Runs each graph once, by data flow. The cast that closes a cycle gives its first operand."""
    text = re.sub(r"builtin\.unrealized_conversion_cast (%\w+), .*", lambda m: copy(m[1]), text)
    text = opt(text, "-topological-sort").replace("test.graph_region", "scf.execute_region")
    return text.replace('"test.return"() : () -> ()', "scf.yield")


@functools.cache
def execute(text: str) -> list[str]:
    """Returns the result of each function. Shuffles must be indented as mlir-opt prints them."""
    lowered = opt(model_graphs(model_shuffles(text)), *LOWERING)
    llvm_ir = pipe(lowered, BIN / "mlir-translate", "-mlir-to-llvmir")
    lines = pipe(llvm_ir, f"lli-{MAJOR}", "-O0").splitlines()
    assert len(lines) == text.count("func.func @f")
    return lines
