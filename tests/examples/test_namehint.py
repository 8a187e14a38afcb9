"""Builds examples/namehint as an out-of-tree project, and runs it."""

import os
import subprocess
from pathlib import Path

from provenance.workspace import MAJOR

EXAMPLE = Path(__file__).parents[2] / "examples/namehint"


def test_the_tool_merges_hints_and_keeps_names(tmp_path):
    package = Path(os.environ["PROVENANCE_BIN"]).parent / "lib/cmake/mlir"
    tools = [f"-DCMAKE_C_COMPILER=clang-{MAJOR}", f"-DCMAKE_CXX_COMPILER=clang++-{MAJOR}"]
    subprocess.run(
        ["cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", tmp_path, f"-DMLIR_DIR={package}", *tools,
         "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld"],
        check=True,
    )
    subprocess.run(["cmake", "--build", tmp_path], check=True)
    command = [tmp_path / "namehint-cse", EXAMPLE / "adder.mlir"]
    printed = subprocess.check_output(command, text=True)
    assert printed.count("arith.xori") == 1
    assert '%sum = arith.xori %a, %b {wire.name = "inputs_differ"}' in printed
    assert "return %sum, %carry, %sum" in printed
    assert 'arith.ori %a, %b {wire.name = "any_input"}' in printed
