"""Moving a toy series to another release."""

import re
import shutil

import pytest


@pytest.fixture
def moving(toy):
    """The new release has one patch already, conflicts with the next, and takes the last."""
    toy.commit("other.txt", "ours\n", "[mlir] Change the other")
    toy.commit("last.txt", "last\n", "[mlir] Add the last")
    toy.series("export")
    toy.before = toy.snapshot(), toy.git("rev-parse", "HEAD", "base")
    (toy.upstream / "mlir/words.txt").write_text("one\n2\nthree\n")
    (toy.upstream / "mlir/other.txt").write_text("theirs\n")
    toy.git("commit", "-am", "Next", cwd=toy.upstream)
    toy.git("tag", "llvmorg-2.0", cwd=toy.upstream)
    toy.said = toy.series("rebase", "2.0", "--source", toy.upstream, fails=True)
    return toy


def outcomes(said):
    return re.findall(r"^(\w.*?) +greeting/", said, re.MULTILINE)


def test_each_patch_is_reported(moving):
    assert outcomes(moving.said) == ["already there", "clean", "conflict"]
    assert "mlir/other.txt" in moving.said and moving.snapshot() == moving.before[0]


def test_abort_restores_everything(moving):
    moving.series("rebase", "--abort")
    assert (moving.snapshot(), moving.git("rev-parse", "HEAD", "base")) == moving.before
    assert "up to date" in moving.series("status")
    assert "no move" in moving.series("rebase", "--continue", fails=True)


def test_continue_exports_the_series_and_pins_the_base(moving):
    (moving.tree / "mlir/other.txt").write_text("both\n")
    assert "git add" in moving.series("rebase", "--continue", fails=True)
    moving.git("add", ".")
    said = moving.series("rebase", "--continue")
    assert outcomes(said) == ["already there", "clean", "conflict, resolved", "clean"]
    assert "3 patches are in order" in moving.series("check")
    assert moving.git("rev-parse", "before-rebase") in moving.before[1]

    shutil.rmtree(moving.tree)
    moving.series("apply", "--source", moving.upstream)
    assert moving.read("other.txt") == "both\n"


def test_skip_drops_the_patch(moving):
    assert outcomes(moving.series("rebase", "--skip"))[2] == "conflict, dropped"
    assert moving.read("other.txt") == "theirs\n"


def test_an_abort_with_git_is_noticed(moving):
    moving.git("rebase", "--abort")
    assert "was aborted" in moving.series("rebase", "--continue", fails=True)
    assert moving.snapshot() == moving.before[0]


def test_a_tarball_is_pinned_by_its_hash(toy):
    toy.series("rebase", "2.0", "--source", toy.tarball)
    shutil.rmtree(toy.tree)
    toy.apply()
    assert "version = 2.0" in (toy.patches / "base").read_text()
    assert "# A tarball must have" in (toy.patches / "base").read_text()


def test_unexported_work_stops_it(toy):
    toy.commit("mine.txt", "mine\n", "[mlir] Mine")
    assert "differ" in toy.series("rebase", "2.0", "--source", toy.tarball, fails=True)
