"""Getting the base, and where it is kept."""

import shutil

import pytest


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
    assert "is not LLVM 1.0" in toy.series("apply", "--source", toy.upstream, fails=True)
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
    assert toy.tree.resolve() == tmp_path / "cache/mlir-provenance/llvm-project"


def test_another_clone_reuses_the_work_folder(make_toy, tmp_path):
    toy = make_toy()
    toy.env["MLIR_PROVENANCE_WORK"] = str(tmp_path / "work folder")
    toy.add_two_patches()
    before = (toy.tree / "mlir/words.txt").stat().st_mtime_ns

    toy.tree.unlink()
    toy.root = toy.root.rename(tmp_path / "clone")
    toy.tree = toy.root / "llvm-project"
    assert "up to date" in toy.series("apply")
    assert (toy.tree / "mlir/words.txt").stat().st_mtime_ns == before
