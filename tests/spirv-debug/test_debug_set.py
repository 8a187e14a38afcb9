"""A compiled shader gets its non-semantic debug information back, and stays valid with it."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from debug_set import differences, disassemble, facts

BIN = Path(os.environ.get("PROVENANCE_BIN", Path(__file__).parents[2] / "build/bin"))
SHADERS = Path(__file__).with_name("shaders")
PASSES = ["-inline", "-canonicalize", "-cse", "-inline -canonicalize -cse -symbol-dce"]


def run(*command, data=None):
    done = subprocess.run(command, input=data, capture_output=True, cwd=SHADERS, timeout=60)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def compile_shader(name, folder, optimize=False):
    binary = folder / "in.spv"
    run("glslangValidator", "-V", "-gVS", name, "-o", binary)
    if optimize:
        run("spirv-opt", "-O", binary, "-o", binary)
    run("spirv-val", binary)
    return binary


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "optimized"])
def optimize(request):
    return request.param


@pytest.fixture(scope="module", params=["calls.frag", "control.comp", "structs.vert"])
def binary(request, optimize, tmp_path_factory):
    return compile_shader(request.param, tmp_path_factory.mktemp("shader"), optimize)


def load(binary):
    return run(BIN / "mlir-translate", "-deserialize-spirv", "-mlir-print-debuginfo", binary)


def opt(module, *flags):
    return run(BIN / "mlir-opt", "-no-implicit-module", *flags, data=module)


def export(module, folder):
    """Returns the binary of a module, which must be valid."""
    result = folder / "out.spv"
    flags = ("-no-implicit-module", "-serialize-spirv", "-spirv-emit-debug-info")
    run(BIN / "mlir-translate", *flags, "-o", result, data=module)
    run("spirv-val", result)
    return result


def described(binary):
    """Returns the facts about variables and functions, which no pass may lose."""
    kinds = {"DebugCompilationUnit", "DebugFunction", "DebugLocalVariable", "DebugSource"}
    return {fact for fact in facts(binary) if fact[0] in kinds}


def test_the_shaders_have_what_is_to_be_tested(tmp_path):
    def ops(optimize):
        return {each.op for each in disassemble(compile_shader("calls.frag", tmp_path, optimize))}

    assert ops(False) >= {"DebugDeclare", "DebugGlobalVariable", "DebugLine", "DebugScope"}
    assert ops(True) >= {"DebugInlinedAt", "DebugValue"}


def test_it_comes_back(binary, tmp_path):
    assert differences(binary, export(load(binary), tmp_path)) == []


def test_it_comes_back_through_bytecode(binary, tmp_path):
    module = opt(opt(load(binary), "-emit-bytecode"), "-mlir-print-debuginfo")
    assert differences(binary, export(module, tmp_path)) == []


@pytest.mark.parametrize("passes", PASSES)
def test_it_is_valid_after_passes(binary, passes, tmp_path):
    module = opt(load(binary), *passes.split(), "-mlir-print-debuginfo")
    assert described(export(module, tmp_path)) == described(binary)


@pytest.mark.parametrize("passes", PASSES)
def test_it_does_not_change_what_passes_do(binary, passes):
    module = load(binary)
    assert opt(module, *passes.split()) == opt(module, "-strip-debuginfo", *passes.split())


def test_stripping_removes_it(binary, tmp_path):
    module = opt(load(binary), "-strip-debuginfo", "-mlir-print-debuginfo")
    ops = {each.op for each in disassemble(export(module, tmp_path))}
    assert not {op for op in ops if re.match("Debug|OpLine|OpSource|OpString", op)}


def test_its_size_is_linear(tmp_path):
    def sizes(count):
        functions = [f"int f{n}(int x) {{ int y = x + {n}; return y; }}" for n in range(count)]
        calls = [f"f{n}(1);" for n in range(count)]
        source = tmp_path / "many.comp"
        source.write_text("\n".join(["#version 450", *functions, "void main() {", *calls, "}"]))
        module = load(compile_shader(source, tmp_path))
        return len(module), len(opt(module, "-emit-bytecode"))

    # Numbers get longer too.
    assert all(large < 5 * small for small, large in zip(sizes(50), sizes(200)))


@pytest.mark.parametrize("dropped", [["DebugDeclare"], ["DebugDeclare", "DebugLocalVariable"]])
def test_the_comparison_catches_a_dropped_variable(dropped, tmp_path):
    binary = compile_shader("control.comp", tmp_path)
    text = run("spirv-dis", "--raw-id", binary).decode()
    name = re.search(r'(%\d+) = OpString "steps"', text)[1]
    variable = re.search(rf"(%\d+) = .* DebugLocalVariable {name} ", text)[1]
    text = re.sub(rf".* ({'|'.join(dropped)}) ({name}|{variable}) .*\n", "", text)
    damaged = tmp_path / "damaged.spv"
    run("spirv-as", "--target-env", "spv1.0", "-", "-o", damaged, data=text.encode())

    found = differences(binary, damaged)
    assert sorted(fact[:2] for fact in found) == [("lost", op) for op in dropped]
    assert all('"steps"' in fact[2] for fact in found)


def test_the_comparison_refuses_a_set_that_it_cannot_read(tmp_path):
    binary = compile_shader("control.comp", tmp_path)
    binary.write_bytes(re.sub(rb"(Shader\.DebugInfo)\.1", rb"\1_1", binary.read_bytes()))
    with pytest.raises(ValueError, match="does not know the version"):
        differences(binary, binary)
