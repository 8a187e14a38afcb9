"""What the scripts ask of CMake, and what they call the result. CMake only takes notes."""

import json
import re
import shutil

import pytest

CMAKE = """
echo "$@" >> "$NOTES"
case $1 in
  --preset) mkdir -p "$6" ;;
  --build) eval "$DURING_BUILD" ;;
  -E) touch "$4" ;;
esac
"""


@pytest.fixture
def toy(make_toy, fake, tmp_path):
    toy = make_toy().add_two_patches()
    (toy.root / "CMakePresets.json").write_text("{}")
    (toy.root / "scripts/install-packages").write_text("#!/bin/sh\n")
    toy.env["PATH"] = f"{fake('cmake', CMAKE)}:{toy.env['PATH']}"
    toy.env["NOTES"] = str(tmp_path / "notes")
    return toy


def notes(toy):
    return toy.root.with_name("notes").read_text()


def built_revision(toy):
    """Requires that --version, the package and scripts/series status agree."""
    said = toy.script("build", "--preset", "release", "--package")
    revision = re.search(r"build/release/mlir-provenance-(\w+)-release.tar.zst", said)[1]
    assert f"revision {revision}" in (toy.root / "build/release/revision.inc").read_text()
    assert f"revision {revision}" in toy.series("status")
    return revision


def test_the_revision_follows_every_change_of_the_tree(toy):
    seen = [built_revision(toy)]
    toy.commit("mine.txt", "mine\n", "[mlir] Mine")
    seen.append(built_revision(toy))
    for name, text in (("new.txt", "a"), ("new.txt", "b"), ("ü x.txt", "a"), ("ü x.txt", "b")):
        (toy.tree / "mlir" / name).write_text(text)
        seen.append(built_revision(toy))
    (toy.tree / "mlir/other.txt").unlink()
    seen.append(built_revision(toy))
    assert len(set(seen)) == len(seen)


def test_the_same_files_have_the_same_revision(toy):
    (toy.tree / "mlir/mine.txt").write_text("mine\n")
    before = built_revision(toy)
    toy.commit("mine.txt", "mine\n", "[mlir] Mine")
    toy.series("export")
    shutil.rmtree(toy.tree)
    toy.series("apply", "--source", toy.upstream)
    assert built_revision(toy) == before


def test_a_tree_that_changes_during_the_build_is_not_packed(toy):
    toy.env["DURING_BUILD"] = f"echo edit > '{toy.tree}/mlir/new.txt'"
    assert "changed during the build" in toy.script("build", "--package", fails=True)


def test_an_interrupted_build_goes_on_without_configuring_again(toy):
    toy.env["DURING_BUILD"] = "kill -KILL $PPID"
    toy.script("build", "--preset", "release", fails=True)
    del toy.env["DURING_BUILD"]
    assert "build/release/bin" in toy.script("build", "--preset", "release")
    assert (notes(toy).count("--preset release"), notes(toy).count("--build")) == (1, 2)


def test_check_tests_the_build_of_its_preset(toy, fake):
    (toy.root / "tests").mkdir()
    fake("pytest", 'echo "tools in $PROVENANCE_BIN"')
    said = toy.script("check", "--preset", "release", toy.root / "tests", fails=True)
    assert f"tools in {toy.root}/build/release/bin" in said
    assert f"--build {toy.root}/build/release " in notes(toy)


def test_a_commit_made_after_a_killed_check_of_each_patch_is_kept(toy):
    entry = {"file": str(toy.tree / "mlir/lib/IR/Operation.cpp"), "command": "c++"}
    (toy.root / "build/compile_commands.json").write_text(json.dumps([entry]))
    toy.env["DURING_BUILD"] = f"test ! -e '{toy.tree}/.git/rebase-merge' || kill -KILL $PPID"
    for _ in range(2):
        assert "kept-" not in toy.series("check", "--each", fails=True)
    assert "check --each is under way" in toy.series("status")
    toy.commit("mine.txt", "mine\n", "[mlir] Mine")
    tag = re.search(r"kept-\w+", toy.series("check", "--each", fails=True))[0]
    assert toy.git("show", f"{tag}:mlir/mine.txt") == "mine\n"


def add_hint_patch(toy, text):
    rest = "Because.\n\nTopic: mergeable-attrs\nUpstream-Status: Pending"
    toy.commit("other.txt", text, f"[mlir] Say {text.strip()}", rest)
    toy.series("export")


def test_bench_counts_a_topic_alone_and_rewrites_only_what_changed(toy):
    source = toy.root / "build/bench/mergeable-attrs-source/mlir"
    toy.env["DURING_BUILD"] = f'test "$2" != "{toy.root}/build/bench/mergeable-attrs"'
    written = set()
    for text in ("hint\n", "tip\n"):
        add_hint_patch(toy, text)
        toy.script("bench", "mergeable-attrs", fails=True)
        assert (source / "other.txt").read_text() == text
        assert (source / "words.txt").read_text() == "one\ntwo\nthree\n"
        written.add((source / "words.txt").stat().st_mtime_ns)
    assert len(written) == 1
    assert (toy.root / "build/bench/stock-source/mlir/other.txt").read_text() == "other\n"


def layouts(driver):
    return [f"{driver}-layout-{seed}" for seed in range(1, 8)]


@pytest.mark.parametrize("topic, expected", [
    ("commutative-sort", {"release": ["core-opt"]}),
    ("cse", dict.fromkeys(["bench/stock", "release"], ["core-opt"])),
    ("mergeable-attrs", dict.fromkeys(
        ["bench/stock", "bench/mergeable-attrs"], layouts("convert-opt") + layouts("core-opt")
    )),
    ("release", {"release": ["mlir-opt"]}),
])
def test_bench_builds_only_what_a_topic_needs(toy, topic, expected):
    add_hint_patch(toy, "hint\n")
    last = list(expected)[-1]
    toy.env["DURING_BUILD"] = f'test "$2" != "{toy.root}/build/{last}"'
    toy.script("bench", topic, fails=True)
    built = re.findall(r"--build \S+/build/(\S+) --target (.*)", notes(toy))
    assert {folder: targets.split() for folder, targets in built} == expected
