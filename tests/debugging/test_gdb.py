"""What gdb prints for the variables of -add-debug-variables."""

import pytest
from debugger import GONE, Program, pipe
from provenance.workspace import MAJOR

BUFFERIZE = [
    "-one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map",
    "-buffer-deallocation-pipeline",
    "-convert-linalg-to-loops",
]


@pytest.fixture(scope="module")
def loops(tmp_path_factory):
    return Program("loops.mlir", tmp_path_factory.mktemp("loops"))


@pytest.fixture(scope="module")
def tensors(tmp_path_factory):
    return Program("tensors.mlir", tmp_path_factory.mktemp("tensors"), *BUFFERIZE)


def test_an_argument_a_counter_and_an_element(loops):
    values = loops.print(loops.line("%next ="), "scale", "i", "squares.data[3]", "partial", skip=3)
    assert values == ["0.5", "3", "4.5", "2.5"]


def test_arguments_at_a_breakpoint_on_the_function(loops):
    values = loops.print("fill", "count", "scale", "squares.sizes", "squares.strides", "first")
    assert values == ["5", "0.5", "{5}", "{1}", "1"]


def test_a_value_outlives_its_last_use(loops):
    assert loops.print(loops.line("%next ="), "square", "narrow", skip=2) == ["4", "4"]


def test_no_value_is_left_from_the_previous_iteration(loops):
    assert loops.print(loops.line("%scaled ="), "scaled", "next", "total", skip=2) == [GONE] * 3


def test_the_result_of_a_loop(loops):
    assert loops.print(loops.line("%twice ="), "total", "scaled") == ["15", GONE]


def test_names_that_are_used_twice(loops):
    assert loops.print(loops.line("%scaled ="), "i", "v", skip=3) == ["3", "9"]
    assert loops.print(loops.line("%again ="), "i", "v", "sizeof(v)", skip=1) == ["2", "2", "2"]


def test_a_memref_ends_when_it_is_freed(loops):
    assert loops.print(loops.line("%doubled ="), "buffer.data[4]") == ["4"]
    assert loops.print(loops.line("%status ="), "buffer", "doubled") == [GONE, "60"]


def test_optimization_removes_the_slots(loops):
    clang = f"clang-{MAJOR}"
    optimized = pipe(loops.ir, clang, "-w", "-O2", "-xir", "-", "-S", "-emit-llvm", "-o", "-")
    assert " alloca " in loops.ir and " alloca " not in optimized


def test_types(tmp_path):
    expected = dict.fromkeys("odd wide real precise quad half brain *pointer".split(), "-3")
    expected |= {
        "negative": "true",
        "positive": "false",
        "steps": "{-4, -3, 7}",
        "mask": "{false, true, true}",
        "matrix": "{{1, 2, 3}, {4, 5, 6}}",
        "pair": "{_0 = 0, _1 = 1}",
    }
    program = Program("types.mlir", tmp_path)
    assert program.print(program.line("%last ="), *expected) == list(expected.values())


def test_inlined_code(tmp_path):
    program = Program("inlined.mlir", tmp_path, "-inline")
    inner = program.line("%y = arith.muli")
    assert program.print(inner, "x") == ["4"]
    assert program.print(inner, "x", skip=1) == ["64"]
    assert program.print(inner, "x", "first", skip=1, up=1) == ["2", "8"]
    assert program.print(program.line("%z ="), "x", "y", "second") == ["2", "504", "512"]


@pytest.mark.parametrize(
    "line, known",
    [
        ("%y =", {"input": "5"}),
        ("%a =", {"input": "5", "filled": "2"}),
        ("%b =", {"input": "5", "sums": "10"}),
        ("%c =", {"changed": "3", "sums": "10"}),
        ("%d =", {"changed": "3", "looped": "19"}),
    ],
)
def test_tensors_that_share_a_buffer(tensors, line, known):
    names = ["input", "filled", "sums", "changed", "looped"]
    values = tensors.print(tensors.line(line), *names, *(f"{name}.data[1]" for name in known))
    assert {name for name, value in zip(names, values) if value != GONE} == set(known)
    assert values[len(names):] == list(known.values())


def test_a_tensor_ends_when_a_callee_overwrites_it(tensors):
    assert tensors.print(tensors.line("%g ="), "fives.data[1]") == ["5"]
    assert tensors.print(tensors.line("%c ="), "fives", up=1) == [GONE]
