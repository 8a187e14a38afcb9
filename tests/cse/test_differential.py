"""Random programs must print the same before and after a pass that merges or moves ops."""

import pytest
from execution import execute, opt
from random_programs import program

MOTIONS = ["-control-flow-sink", "-loop-invariant-code-motion"]
SEEDS = pytest.mark.parametrize("seed", range(3))


@SEEDS
def test_cse_keeps_the_results(seed):
    before = program(seed)
    after = opt(before, "-cse")
    for op in ("arith.", "memref.load", "memref.subview", "scf.if"):
        assert after.count(op) < before.count(op)
    assert execute(after) == execute(before)


@SEEDS
def test_memory_cse_keeps_the_results(seed):
    before = program(seed)
    plain = opt(before, "-cse")
    after = opt(before, "-memory-cse=merge-variants")
    for op in ("memref.load", "memref.store"):
        assert after.count(op) < plain.count(op)
    assert execute(after) == execute(before)


@SEEDS
@pytest.mark.parametrize("flag", MOTIONS)
def test_motion_keeps_the_results(flag, seed):
    before = program(seed)
    after = opt(before, flag)
    assert after != opt(before)
    assert execute(after) == execute(before)


def test_sinking_a_later_op_of_a_graph():
    """With this seed, the op that follows an scf.if in a graph region is sunk into it."""
    before = program(14)
    assert execute(opt(before, "-control-flow-sink")) == execute(before)


@pytest.mark.parametrize("flag", ["-cse", "-memory-cse", *MOTIONS])
def test_shuffles_keep_their_lanes(flag):
    before = opt(program(2, shuffles=True))
    after = opt(before, flag)
    assert after != before
    assert execute(after) == execute(before)


@SEEDS
def test_a_second_cse_changes_nothing(seed):
    before = program(seed)
    after = opt(before, "-cse")
    assert opt(after, "-cse") == after
    assert "bufferization.clone" in before and "bufferization.clone" not in after


@SEEDS
def test_hash_collisions_change_nothing(seed):
    before = program(seed)
    assert opt(before, "-cse", "-mlir-cse-hash-collisions") == opt(before, "-cse")
