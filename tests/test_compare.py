"""scripts/compare, with wrappers of stock that each have one fault."""

import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from provenance.workspace import MAJOR

SCRIPTS = Path(__file__).parents[1] / "scripts"
sys.path.insert(0, str(SCRIPTS))
lines = importlib.import_module("provenance.lost_lines")

STOCK = Path(subprocess.check_output([f"llvm-config-{MAJOR}", "--bindir"], text=True).strip())
INPUT = """\
// RUN: mlir-opt -split-input-file | mlir-translate -mlir-to-llvmir
llvm.func @first()
// -----
invalid
// -----
llvm.func @victim(%a: i32) -> i32 {
  %0 = llvm.mlir.constant(7 : i32) : i32 loc("constant.c":1:1)
  %1 = llvm.mul %a, %0 : i32 loc("product.c":2:1)
  llvm.return %1 : i32
}
// -----
llvm.func @last()
"""


@pytest.fixture
def tools(fake):
    """Makes tools of which one runs a command first. That sees and may change $text."""
    def make(command, tool="mlir-opt", folder="our tools"):
        for name in ("mlir-opt", "mlir-translate"):
            fault = command if name == tool else ""
            run = f'printf "%s\\n" "$text" | {STOCK / name} "$@"'
            made = fake(name, f"text=$(cat)\n{fault}\n{run}", folder)
        return made
    return make


@pytest.fixture
def compare(tmp_path):
    file = tmp_path / "my tëst.mlir"
    file.write_text(INPUT, newline="\r\n")

    def run(ours, *arguments, files=(file,)):
        done = subprocess.run(
            [SCRIPTS / "compare", *files, "--bin", ours, *arguments],
            env=os.environ | {"TMPDIR": str(tmp_path)}, capture_output=True, text=True,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode, done.stdout + done.stderr
    return run


def on(pattern, command):
    return f'case "$* $text" in *{pattern}*) {command};; esac'


def replace(old, new):
    return f"""text=$(printf %s "$text" | sed -E 's/{old}/{new}/')"""


def offenders(said):
    return re.findall(r"^([a-z ]+): .*tëst.mlir:(\d+)$", said, re.MULTILINE)


def test_stock_is_no_worse_than_itself(compare):
    status, said = compare(STOCK)
    assert status == 0 and "mlir-opt: 4 inputs; stock accepts 3, refuses 1," in said
    assert "-cse: 3 inputs" in said and "-mlir-to-llvmir: 4 inputs" in said


@pytest.mark.parametrize("expected, status, kind", [
    ("is unknown", 0, "expected error"),
    ("something else", 1, "refusal"),
])
def test_an_error_that_the_input_names_is_no_fault(
    compare, tools, tmp_path, expected, status, kind
):
    file = tmp_path / "other tëst.mlir"
    file.write_text("// expected-error @below {{%s}}\nllvm.func @first()\n" % expected)
    ours = tools(on("first", "echo 'error: op is unknown' >&2; exit 1"))
    result, said = compare(ours, files=[file])
    assert (result, offenders(said)) == (status, [(kind, "1")])


@pytest.mark.parametrize("fault, kind, line", [
    (on("victim", "kill -SEGV $$"), "crash", "5"),
    (on("invalid", "kill -SEGV $$"), "crash", "3"),
    (on("-cse*victim", "kill -ABRT $$"), "crash", "5"),
    (on("first*last", "kill -SEGV $$"), "crash", "11"),
    (replace("llvm.mul", "llvm.nothing"), "refusal", "5"),
    (replace('"product.c":2:1', "unknown"), "lost line", "5"),
])
def test_each_fault_is_named_and_can_be_reproduced(compare, tools, fault, kind, line):
    status, said = compare(tools(fault))
    assert (status, offenders(said)) == (1, [(kind, line)]) and f"{kind} 1" in said
    again = subprocess.run(re.search(r"\$ (.*)", said)[1], shell=True, capture_output=True)
    assert again.returncode or b"i32 loc(unknown)" in again.stdout


def test_a_hang_is_named(compare, tools):
    status, said = compare(tools(on("victim", "exec sleep 100")), "--timeout=4")
    assert (status, offenders(said)) == (1, [("hang", "5")])


def test_a_fault_of_the_translator_is_named(compare, tools):
    status, said = compare(tools(on("victim", "kill -SEGV $$"), "mlir-translate"))
    assert (status, offenders(said)) == (1, [("crash", "5")]) and "mlir-translate ended" in said


def test_an_assertion_failure_is_reported_apart(compare, tools):
    status, said = compare(tools(on("victim", "echo Assertion x failed >&2; kill -ABRT $$")))
    assert (status, offenders(said)) == (0, [("assertion failure", "5")])


def test_a_crash_that_stock_has_too_is_not_new(compare, tools):
    both = tools(on("victim", "kill -SEGV $$"))
    status, said = compare(both, "--stock", both)
    assert (status, offenders(said)) == (0, []) and "crashes or hangs on 1" in said


def test_a_constant_may_lose_its_line(compare, tools):
    assert compare(tools(replace('"constant.c":1:1', "unknown")))[0] == 0


def test_a_line_that_real_c_loses_is_named(compare, tools):
    assert compare(STOCK, "--c", "perlin", files=())[0] == 0
    ours = tools(replace(r"(llvm.fmul .*loc\().*", r"\1unknown)"))
    status, said = compare(ours, "--c", "perlin", files=())
    assert status == 1 and "lost line: stb_perlin.h" in said
    assert set(re.findall(r"line \d+ on stock: (\w+)", said)) == {"fmul"}


def test_a_missing_file_is_an_error(compare):
    status, said = compare(STOCK, files=["nothing.mlir"])
    assert status == 1 and "'nothing.mlir' names no" in said


def function(body):
    """Reads instructions that each end in their line."""
    rows = [row.rsplit(" ", 1) for row in body.split("; ")]
    text = "".join(f"  %v{i} = {row}, !dbg !{line}\n" for i, (row, line) in enumerate(rows))
    text = f"define void @f() {{\n{text}}}\n"
    return lines.read_llvm(text + "".join(f"!{n} = !DILocation(line: {n})\n" for n in range(9)))


@pytest.mark.parametrize("stock, ours, lost", [
    ("add %a 1; add %a 2", "add %a 1", []),
    ("add %a 1; add %a 2", "add %a 0", [1]),
    ("add %a 1; add %a 2", "add %a 0; add %a 2", [1]),
    ("add %a 0; add %a 2", "add %a 0", []),
    ("add %a 1", "add %a 1; add %a 0", []),
    # Erasing one that has no line does not hide the loss of another's.
    ("add %a, 5 0; add %a, 6 2", "add %a, 6 0", [2]),
    ("load %p 1; add %v0 0; add %a 3", "load %p 1; add %a 0", [3]),
    # We have replaced its operand.
    ("load %p 1; add %v0 2", "add %a 0", [2]),
    ("load %p 1; add %v0 0; add %b, 1 3", "add %a 0", []),
])
def test_pairing(stock, ours, lost):
    assert [each.line for each in lines.lost_lines(function(stock), function(ours))] == lost
