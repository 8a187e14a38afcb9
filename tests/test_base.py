"""Getting the base, and where it is kept."""

import shutil
from pathlib import Path

import pytest
from provenance.workspace import MAJOR


def test_a_git_source_gives_the_same_commits(toy):
    shutil.rmtree(toy.tree)
    toy.apply()
    from_tarball = toy.git("rev-parse", "HEAD")
    shutil.rmtree(toy.tree)
    toy.series("apply", "--source", toy.upstream)
    assert toy.git("rev-parse", "HEAD") == from_tarball


def test_a_tarball_with_the_wrong_hash_is_refused(make_toy):
    toy = make_toy()
    toy.tarball.write_bytes(toy.tarball.read_bytes() + b"\0")
    assert "SHA-256" in toy.apply(fails=True)
    assert not toy.tree.exists()


def test_a_tag_with_other_content_is_refused(make_toy):
    toy = make_toy()
    (toy.upstream / "mlir/words.txt").write_text("changed\n")
    toy.git("commit", "-am", "Change", cwd=toy.upstream)
    toy.git("tag", "-f", "toy-1.0", cwd=toy.upstream)
    assert f"is not LLVM {MAJOR}.0" in toy.series("apply", "--source", toy.upstream, fails=True)
    assert not toy.tree.exists()


def test_a_missing_source_is_named(make_toy):
    assert "nowhere.tar.xz" in make_toy().series("apply", "--source", "nowhere.tar.xz", fails=True)


def test_a_folder_that_is_not_ours_is_left_alone(make_toy):
    toy = make_toy()
    toy.tree.mkdir()
    (toy.tree / "notes").write_text("mine")
    assert "Move it away" in toy.apply(fails=True)
    assert (toy.tree / "notes").read_text() == "mine"


@pytest.mark.parametrize("subcommand", ["add", "am", "reset"])
def test_apply_resumes_after_it_is_killed(toy, tmp_path, subcommand):
    shutil.rmtree(toy.tree)
    shim = tmp_path / "shim/git"
    shim.parent.mkdir()
    last_step = "--keep" if subcommand == "reset" else subcommand
    shim.write_text(
        f'#!/bin/sh\n{shutil.which("git")} "$@" || exit\n'
        f'case " $* " in *" {last_step} "*) kill -KILL $PPID;; esac\n'
    )
    shim.chmod(0o755)
    path = toy.env["PATH"]
    toy.env["PATH"] = f"{shim.parent}:{path}"
    toy.apply(fails=True)

    toy.env["PATH"] = path
    assert "up to date" in toy.apply()
    assert toy.read("new.txt") == "new\n"


def test_a_path_with_spaces_gets_a_work_folder_without(make_toy, tmp_path):
    toy = make_toy("my pröject $HOME").add_two_patches()
    assert "in order" in toy.series("check")
    assert toy.tree.resolve().match(f"{tmp_path}/cache/mlir-provenance-*/llvm-project")


def test_clones_with_spaces_do_not_share_a_tree(make_toy):
    first = make_toy("clone one").add_two_patches()
    second = first.copy("clone two", links=False)
    second.apply()
    first.commit("mine.txt", "mine\n", "[mlir] Mine")
    assert "up to date" in second.series("status")
    assert "not exported" in first.series("status")


@pytest.mark.parametrize("folder", ["", "cache/mlir-provenance"])
def test_clones_that_shared_a_tree_part_and_keep_its_work(make_toy, tmp_path, folder):
    first = make_toy("clone one")
    first.env["MLIR_PROVENANCE_WORK"] = folder and str(tmp_path / folder)
    first.add_two_patches()
    del first.env["MLIR_PROVENANCE_WORK"]
    first.commit("mine.txt", "mine\n", "[mlir] Mine")
    (first.tree / "mlir/new.txt").write_text("edited\n")
    before = first.tree.resolve()
    second = first.copy("clone two", links=True)
    for toy in (second, first, second):
        assert "not exported" in toy.series("status")
        assert (toy.read("mine.txt"), toy.read("new.txt")) == ("mine\n", "edited\n")
    assert first.tree.resolve() == before != second.tree.resolve()


def test_a_moved_clone_keeps_its_tree_from_one_in_its_old_place(make_toy):
    first = make_toy("clone one").add_two_patches()
    before = first.tree.resolve()
    moved = first.copy("clone two", links=True)
    shutil.rmtree(first.root)
    moved.series("status")
    fresh = moved.copy("clone one", links=False)
    fresh.apply()
    assert moved.tree.resolve() == before != fresh.tree.resolve()


def test_a_clone_with_autocrlf_works(toy, tmp_path):
    toy.commit("dos.txt", "a\r\nb\n", "[mlir] Mix line ends")
    toy.series("export")
    for name in (".gitattributes", ".gitignore"):
        shutil.copy(Path(__file__).parents[1] / name, toy.root)
    (tmp_path / "config").write_text("[core]\nautocrlf = true\n")
    toy.env["GIT_CONFIG_GLOBAL"] = str(tmp_path / "config")
    for command in (["init"], ["add", "."], ["commit", "-m", "All"], ["clone", ".", "../dos"]):
        toy.git(*command, cwd=toy.root)
    toy.move_to(tmp_path / "dos")

    toy.apply()
    toy.git("rebase", "--force-rebase", "base")
    assert (toy.read("words.txt"), toy.read("dos.txt")) == ("one\n2\nthree\n", "a\r\nb\n")
    toy.series("export")
    assert not toy.git("status", "--short", cwd=toy.root)


def test_another_clone_reuses_the_work_folder(make_toy, tmp_path):
    toy = make_toy()
    toy.env["MLIR_PROVENANCE_WORK"] = str(tmp_path / "work folder")
    toy.add_two_patches()
    before = (toy.tree / "mlir/words.txt").stat().st_mtime_ns

    toy.tree.unlink()
    toy.move_to(toy.root.rename(tmp_path / "clone"))
    assert "up to date" in toy.series("apply")
    assert (toy.tree / "mlir/words.txt").stat().st_mtime_ns == before


def test_what_python_tests_leave_behind_is_no_change(make_toy):
    toy = make_toy().add_two_patches()
    before = toy.series("status")
    (toy.tree / "mlir/__pycache__").mkdir()
    (toy.tree / "mlir/__pycache__/test.pyc").write_bytes(b"\0")
    assert toy.series("status") == before
