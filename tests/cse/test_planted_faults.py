"""A wrong transformation of each kind must change what the random programs print."""

import re

import pytest
from execution import copy, execute, opt
from random_programs import BUFFER, VIEW, program

SEED = 2  # These programs are among those of the differential test.
CAST = "builtin.unrealized_conversion_cast"

# An op as it is printed, and a pure cast that stands for it. Both have the same `{}`.
ALLOCATION = (f"memref.alloca() : {BUFFER}", f"{CAST} to {BUFFER}")
CALL = (f"func.call @bump({{}}) : ({VIEW}) -> i32", f"{CAST} {{}} : {VIEW} to i32")
LOAD = (f"memref.load {{}}[{{}}] : {BUFFER}", f"{CAST} {{}}, {{}} : {BUFFER}, index to i32")
SHUFFLE = ("gpu.shuffle  xor {}, {}, {} : i32", CAST + " {}, {}, {} : i32, i32, i32 to i32, i1")


def rewrite(text, old, new):
    pattern = re.escape(old).replace(r"\{\}", r"(%[\w#]+)").replace(r"func\.", r"(?:func\.)?")
    return re.sub(pattern, lambda match: new.format(*match.groups()), text)


def forward_loads(text, through_views=True, through_back_edges=True):
    """Reuses loads in straight code. It is right if it sees the writes through both."""
    lines, loads, before_loops = [], {}, {}
    for line in text.splitlines():
        if load := re.fullmatch(r"(%\w+) = memref\.load (.*)", line):
            if loads.setdefault(load[2], load[1]) != load[1]:
                line = f"{load[1]} = {copy(loads[load[2]])}"
        elif write := re.search(r"(?:memref\.store %\w+, |@bump\()(%\w+)", line):
            others = {slot: v for slot, v in loads.items() if not slot.startswith(f"{write[1]}[")}
            loads = {} if through_views else others
        elif entry := re.match(r"cf\.br (\^head\d+)\(%slot0,", line):
            before_loops[entry[1]] = loads
        elif line.startswith("^"):
            loads = {} if through_back_edges else before_loops.pop(line.split("(")[0], {})
        elif re.search("[{}]", line) and "scf.execute_region" not in line:
            loads = {}
        lines.append(line)
    return "\n".join(lines)


def zero_unused_in_graphs(text, sees_earlier_uses=True):
    """Replaces the dead arithmetic in graphs by zero. It is right if it sees all uses."""
    def simplify(graph):
        def zero(op):
            rest = graph[0][:op.start()] * sees_earlier_uses + graph[0][op.end():]
            return op[0] if re.search(rf"{op[1]}\b", rest) else f"{op[1]} = arith.constant 0 : i32"

        return re.sub(r"(%\w+) = arith\.(?:addi|muli) .* : i32", zero, graph[0])

    return re.sub(r"(?s)test\.graph_region.*?test\.return", simplify, text)


@pytest.mark.parametrize("flag, op, disguise", [
    pytest.param("-cse", *CALL, id="calls"),
    pytest.param("-cse", *ALLOCATION, id="buffers"),
    pytest.param("-control-flow-sink", *LOAD, id="sinking"),
    pytest.param("-loop-invariant-code-motion", *LOAD, id="hoisting"),
    pytest.param("-cse", *SHUFFLE, id="merged shuffles"),
    pytest.param("-control-flow-sink", *SHUFFLE, id="sunk shuffles"),
    pytest.param("-loop-invariant-code-motion", *SHUFFLE, id="hoisted shuffles"),
])
def test_a_pass_that_takes_an_op_for_pure_is_caught(flag, op, disguise):
    before = opt(program(SEED, shuffles="shuffle" in op))
    disguised = rewrite(before, op, disguise)
    assert opt(rewrite(opt(disguised), disguise, op)) == before
    assert execute(opt(rewrite(opt(disguised, flag), disguise, op))) != execute(before)


@pytest.mark.parametrize("transform, oversight", [
    pytest.param(forward_loads, "through_views", id="views"),
    pytest.param(forward_loads, "through_back_edges", id="back edges"),
    pytest.param(zero_unused_in_graphs, "sees_earlier_uses", id="graph regions"),
])
def test_a_transformation_with_an_oversight_is_caught(transform, oversight):
    before = program(SEED)
    assert execute(transform(before)) == execute(before)
    assert execute(transform(before, **{oversight: False})) != execute(before)
