"""Random programs must print the same when they are executed before and after CSE."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from random_programs import BUMP_CALL, MEMORY, program

BIN = Path(os.environ.get("PROVENANCE_BIN", Path(__file__).parents[2] / "build/bin"))
COUNT = 40


def pipe(text, *command):
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def opt(text, *flags):
    return pipe(text, BIN / "mlir-opt", *flags)


def execute(text):
    lowered = opt(text, "-convert-scf-to-cf", "-convert-to-llvm", "-reconcile-unrealized-casts")
    llvm_ir = pipe(lowered, BIN / "mlir-translate", "-mlir-to-llvmir")
    lines = pipe(llvm_ir, "lli-22", "-O0").splitlines()
    assert len(lines) == COUNT
    return lines


@pytest.mark.parametrize("seed", range(4))
def test_cse_keeps_the_results(seed):
    before = program(seed, COUNT)
    after = opt(before, "-cse")
    for op in ("arith.", "memref.load", "scf.if"):
        assert after.count(op) < before.count(op)
    assert execute(after) == execute(before)
    assert opt(after, "-cse") == after
    assert opt(before, "-cse=test-hash-collisions") == after


def test_a_planted_fault_is_caught():
    """Make CSE believe that calls have no effect, by passing them off as casts."""
    before = program(0, COUNT)
    disguised = before.replace(
        BUMP_CALL, f"builtin.unrealized_conversion_cast %memory : {MEMORY} to i32"
    )

    def restore(text):
        cast = r"builtin.unrealized_conversion_cast (%\w+) : .*"
        return re.sub(cast, BUMP_CALL.replace("%memory", r"\1"), text)

    assert execute(restore(opt(disguised))) == execute(before)
    assert execute(restore(opt(disguised, "-cse"))) != execute(before)
