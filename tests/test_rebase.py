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


def finish_with_git(toy):
    toy.git("rebase", "--skip")


def abort_with_git(toy):
    toy.git("rebase", "--abort")


def resolve(toy):
    toy.commit("other.txt", "both\n", "[mlir] Change the other")


@pytest.mark.parametrize("step", [abort_with_git, finish_with_git, resolve])
def test_abort_keeps_later_commits_and_edits(moving, step):
    step(moving)
    moving.commit("mine.txt", "mine\n", "[mlir] Mine")
    (moving.tree / "mlir/new.txt").write_text("edited\n")
    said = moving.series("rebase", "--abort")
    if step is abort_with_git:
        assert (moving.read("mine.txt"), moving.read("new.txt")) == ("mine\n", "edited\n")
    else:
        tag = re.search(r"kept-\w+", said)[0]
        assert "[mlir] Mine" in moving.git("log", tag)
        assert moving.git("show", f"{tag}:mlir/new.txt") == "edited\n"
        assert moving.git("rev-parse", "HEAD", "base") == moving.before[1]


def test_skip_keeps_edits(moving):
    (moving.tree / "mlir/other.txt").write_text("half done\n")
    tag = re.search(r"kept-\w+", moving.series("rebase", "--skip"))[0]
    assert moving.git("show", f"{tag}:mlir/other.txt") == "half done\n"


@pytest.mark.parametrize("step", [abort_with_git, finish_with_git])
@pytest.mark.parametrize("option", ["--abort", "--skip", "--continue"])
def test_a_rebase_of_the_user_is_left_alone(moving, step, option):
    step(moving)
    moving.env["GIT_SEQUENCE_EDITOR"] = "sed -i 1s/pick/edit/"
    moving.git("rebase", "-i", "HEAD~2")
    moving.commit("mine.txt", "mine\n", "[mlir] Mine")
    assert "your own" in moving.series("rebase", option, fails=True)
    assert moving.read("mine.txt") == "mine\n"


@pytest.mark.parametrize("step", [resolve, finish_with_git])
def test_other_commands_know_of_the_move(moving, step):
    step(moving)
    said = moving.series("status")
    assert "rebase --continue" in said and "series export" not in said
    for command in (["export"], ["check"], ["rebase", "3.0", "--source", moving.tarball]):
        assert "rebase --continue" in moving.series(*command, fails=True)
    assert moving.snapshot() == moving.before[0]


def test_status_forgets_a_move_that_git_has_aborted(moving):
    abort_with_git(moving)
    assert "up to date" in moving.series("status")
