"""scripts/series check --each, on a toy tool that prints what a header and a source say."""

import json
import subprocess

import pytest
from conftest import TRAILERS
from provenance.workspace import MAJOR

CMAKE = """
cmake_minimum_required(VERSION 3.25)
project(toy CXX)
add_executable(mlir-opt ${PROVENANCE_TREE}/mlir/lib/IR/Operation.cpp)
target_include_directories(mlir-opt PRIVATE ${PROVENANCE_TREE}/mlir/include)
foreach(name mlir-translate mlir-headers check-mlir-build-only)
  add_custom_target(${name})
endforeach()
file(CONFIGURE OUTPUT mlir/test/lit.site.cfg.py CONTENT [[
import lit.formats
config.name, config.suffixes, config.test_format = "toy", [".test"], lit.formats.ShTest()
config.test_source_root = "@PROVENANCE_TREE@/mlir/test"
config.substitutions.append(("%tool", "@CMAKE_BINARY_DIR@/mlir-opt"))
]] @ONLY)
"""
GENERATE = """
target_include_directories(mlir-opt PRIVATE ${CMAKE_BINARY_DIR})
add_custom_target(generate cat ${PROVENANCE_TREE}/mlir/include/Words.td > Words.inc || true)
add_dependencies(mlir-headers generate)
"""
PRESET = {
    "name": "quick",
    "generator": "Ninja",
    "cacheVariables": {
        "CMAKE_CXX_COMPILER": f"clang++-{MAJOR}",
        "CMAKE_EXPORT_COMPILE_COMMANDS": True,
    },
}
HEADER, SOURCE = "include/mlir/IR/Words.h", "lib/IR/Operation.cpp"
MODES = pytest.mark.parametrize("mode", [[], ["--hold-headers"]])


def program(word):
    return f'#include "mlir/IR/Words.h"\n#include <stdio.h>\nint main() {{ puts({word}); }}\n'


def expects(word):
    return f"RUN: %tool | grep -x {word}\n"


def add_patch(toy, title, files, needs="start"):
    for name, text in files.items():
        (toy.tree / "mlir" / name).parent.mkdir(parents=True, exist_ok=True)
        (toy.tree / "mlir" / name).write_text(text)
    trailers = f"{TRAILERS}\nNeeds: {needs}" if needs else TRAILERS
    toy.commit(f"{title.split()[0]}.txt", title, f"[mlir] {title}", f"Because.\n\n{trailers}")
    toy.series("export")


@pytest.fixture
def tool(make_toy):
    toy = make_toy()
    (toy.root / "CMakeLists.txt").write_text(CMAKE)
    presets = {"version": 6, "configurePresets": [PRESET]}
    (toy.root / "CMakePresets.json").write_text(json.dumps(presets))
    toy.apply()
    files = {HEADER: "", SOURCE: program('"one"'), "test/a.test": expects("one")}
    add_patch(toy, "Start", files, needs=None)
    return toy


def assert_back_at_the_end(toy):
    assert toy.git("branch", "--show-current") == "series\n"
    assert "is up to date" in toy.series("status")


@MODES
def test_each_patch_is_tested_as_it_stands_and_only_once(tool, mode):
    add_patch(tool, "Say two", {
        HEADER: '#define TWO "two"\n', SOURCE: program("TWO"), "test/a.test": expects("two"),
    })
    said = tool.series("check", *mode, "--each")
    assert said.count("Passed: 1") == 2
    assert f"2 patches compile and pass their tests, {len(mode)} with headers held" in said
    assert_back_at_the_end(tool)
    assert "Testing [mlir]" not in tool.series("check", *mode, "--each")


@MODES
def test_patches_that_need_a_later_one_are_all_named(tool, mode):
    add_patch(tool, "Expect early", {"test/a.test": expects("two")})
    add_patch(tool, "Use early", {SOURCE: program("TWO")})
    add_patch(tool, "Define", {HEADER: '#define TWO "two"\n'})
    for _ in range(2):
        said = tool.series("check", *mode, "--each", fails=True)
        named = {line.split(":")[0] for line in said.splitlines() if line.startswith("greeting/")}
        assert named == {"greeting/expect-early.patch", "greeting/use-early.patch"}
        assert_back_at_the_end(tool)


def test_a_held_header_brings_the_code_behind_it(tool):
    body = 'const char *word() { return "one"; }\n'
    add_patch(tool, "Call", {HEADER: f"inline {body}", SOURCE: program("word()")})
    files = {HEADER: "const char *word();\n", SOURCE: program("word()") + body}
    add_patch(tool, "Move out of line", files, needs="call")
    said = tool.series("check", "--hold-headers", "--each")
    assert "3 patches compile and pass their tests, 2 with headers held" in said


def test_a_need_that_only_the_compiler_sees_is_found(tool):
    add_patch(tool, "Define", {HEADER: '#define TWO "two"\n'})
    add_patch(tool, "Use", {SOURCE: program("TWO"), "test/a.test": expects("two")})
    said = tool.series("check", "--hold-headers", "--each", fails=True)
    assert "undeclared identifier 'TWO'" in said
    assert "greeting/use.patch" in said and "greeting/define.patch" not in said
    assert_back_at_the_end(tool)


def test_the_python_bindings_are_not_compiled(tool):
    add_patch(tool, "Bind", {"lib/Bindings/Python/Main.cpp": "#include <nanobind/nanobind.h>\n"})
    add_patch(tool, "Define", {HEADER: '#define TWO "two"\n'})
    assert "3 patches compile" in tool.series("check", "--hold-headers", "--each")


def test_the_bazel_file_of_the_unit_tests_is_no_unit_test(tool):
    add_patch(tool, "Bazel", {"../utils/bazel/mlir/unittests/BUILD.bazel": "# deps\n"})
    assert "2 patches compile and pass their tests" in tool.series("check", "--each")


def test_headers_are_generated_from_the_needs_of_each_patch(tool):
    (tool.root / "CMakeLists.txt").write_text(CMAKE + GENERATE)
    add_patch(tool, "Describe", {"include/Words.td": "#define WORD 1\n"})
    add_patch(tool, "Rename", {"include/Words.td": "#define NOUN 1\n"}, needs="describe")
    for title, macro, needs in ("Old", "WORD", "describe"), ("New", "NOUN", "rename"):
        text = f'#include "Words.inc"\nstatic_assert({macro});\n'
        add_patch(tool, title, {f"include/{title}.h": text}, needs=needs)
    assert "5 patches compile" in tool.series("check", "--hold-headers", "--each")


def test_a_killed_run_loses_nothing_and_goes_on(tool):
    flag = tool.root / "pid"
    kill = f"RUN: sh -c 'test ! -e {flag} || kill -9 $(cat {flag})'\n"
    add_patch(tool, "Kill", {"test/kill.test": kill})
    add_patch(tool, "Last", {"test/b.test": expects("one")})
    before = tool.snapshot()
    command = ["sh", "-c", f"echo $$ > {flag}; exec {tool.root}/scripts/series check --each"]
    assert subprocess.run(command, env=tool.env, capture_output=True).returncode == -9
    assert "under way" in tool.series("export", fails=True)
    assert tool.snapshot() == before

    flag.unlink()
    said = tool.series("check", "--each")
    assert "Testing [mlir] Start" not in said and "Testing [mlir] Last" in said
    assert_back_at_the_end(tool)
