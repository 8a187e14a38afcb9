"""After real pipelines, a name must be on a value that holds what the name held before."""

import functools
import itertools
import random
import re
from collections import defaultdict

import pytest
from execution import BIN, LOWERING, model_graphs, opt, pipe
from provenance.workspace import MAJOR
from random_programs import program

NAMES = ("-retain-identifier-names", "-mlir-print-op-generic")
PIPELINES = [
    "-inline -sccp -cse -canonicalize",
    "-sroa -mem2reg -loop-invariant-code-motion -control-flow-sink -int-range-optimizations",
    "-test-loop-unrolling=unroll-factor=2 -canonicalize",
    "-scf-for-loop-peeling -canonicalize",
    "-scf-for-loop-peeling=peel-front -scf-for-to-while -canonicalize",
    "-convert-scf-to-cf -canonicalize -lift-cf-to-scf -canonicalize",
    " ".join([*LOWERING, "-sroa -mem2reg -canonicalize -cse"]),
]
TRACE = r"""
llvm.mlir.global internal constant @format("v%d %d\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func @trace(%id: i32, %value: i32) {
  %format = llvm.mlir.addressof @format : !llvm.ptr
  llvm.call @printf(%format, %id, %value) vararg(!llvm.func<i32 (ptr, ...)>)
      : (!llvm.ptr, i32, i32) -> i32
  llvm.return
}
"""
TO_I32 = {"i1": "extui", "i32": "bitcast", "i64": "trunci", "index": "index_cast"}


@functools.cache
def named_program(seed):
    """Returns a program in which half of the values are called %v1, %v2 and so on."""
    text = program(seed, count=2).replace(
        "%blank = memref.alloca() : memref<i32>",
        "%blank = memref.alloca() : memref<i32>\n"
        "memref.store %x, %blank[] : memref<i32>\n"
        "%slot8 = arith.constant 8 : index",
    )
    # Counters that differ from the number of the iteration, and a last step that is cut short.
    text = text.replace("%slot0 to %slot3 step %slot1", "%slot1 to %slot8 step %slot3")
    generator, numbers = random.Random(seed), itertools.count()
    names = defaultdict(lambda: f"%{generator.choice(['v', ''])}{next(numbers)}")
    unique = opt(model_graphs(text), "-mlir-print-op-generic", "-mlir-print-unique-ssa-ids")
    return re.sub(r"%\w+", lambda match: names[match[0]], unique)


def definitions(generic):
    """Yields each line, and the names and types of the values that are defined after it."""
    open_ops = []
    for line in generic.splitlines():
        head = re.match(r" *(%[^=]*) = ", line)
        results = head[1].split(", ") if head else []
        if line.lstrip().startswith("^"):
            yield line, re.findall(r"(%\w+): (\w+)", line)
        elif line.endswith("({"):
            open_ops.append(results)
            yield line, []
        else:
            if line.lstrip().startswith("})"):
                results = open_ops.pop()
            types = re.sub(r"<.*?>+", "", line.rpartition(" -> ")[2]).strip("()").split(", ")
            # The generator has no groups of results, so those have no name of ours.
            typed = [] if ":" in "".join(results) else list(zip(results, types))
            yield line, typed


@functools.cache
def observe(generic):
    """Runs the program, and returns the integers that each name has held, suffixed or not."""
    lines, names = [], []
    for line, values in definitions(generic):
        lines.append(line)
        for name, kind in values:
            if re.match(r"%v\d", name) and kind in TO_I32:
                i = len(names)
                names.append(name)
                lines += [
                    f"%id{i} = arith.constant {i} : i32",
                    f"%value{i} = arith.{TO_I32[kind]} {name} : {kind} to i32",
                    f"llvm.call @trace(%id{i}, %value{i}) : (i32, i32) -> ()",
                ]
    lines.insert(1, TRACE)
    llvm_ir = pipe(opt("\n".join(lines), *LOWERING), BIN / "mlir-translate", "-mlir-to-llvmir")
    held = defaultdict(set)
    for i, value in re.findall(r"v(\d+) (-?\d+)\n", pipe(llvm_ir, f"lli-{MAJOR}", "-O0")):
        held[names[int(i)]].add(value)
    return held


def misplaced(before, after):
    """Returns the wrong names, and how many were compared.

    A value that was moved or copied is computed more or less often, but not otherwise.
    """
    old, new = observe(before), observe(after)
    pairs = {name: (old.get(name.partition("_")[0]), held) for name, held in new.items()}
    pairs = {name: pair for name, pair in pairs.items() if pair[0]}
    return [name for name, (a, b) in pairs.items() if not (a <= b or b <= a)], len(pairs)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("pipeline", PIPELINES)
def test_names_hold_what_they_held(pipeline, seed):
    before = named_program(seed)
    after = opt(before, *NAMES, *pipeline.split())
    assert after != opt(before, *NAMES)
    wrong, compared = misplaced(before, after)
    assert not wrong
    assert compared > len(observe(before)) / 4


def test_swapped_names_are_found():
    before = named_program(0)
    held = observe(before)
    one, other = next((a, b) for a, b in itertools.combinations(held, 2) if not held[a] & held[b])
    swap = {one: other, other: one}
    after = re.sub(r"%\w+", lambda match: swap.get(match[0], match[0]), before)
    assert set(misplaced(before, after)[0]) == {one, other}
