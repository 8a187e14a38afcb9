"""Second versions: making them, checking them, and taking them to a later release."""

import pytest
from provenance.checkout import VERSION_FILE
from provenance.workspace import MAJOR
from test_carry import (
    BRANCH, DIGIT, EXTRA, FILE, WORD,
    add, commit_there, edit, pr, resolve, stacks, there, titles, today,
)

NEXT = int(MAJOR) + 1
SECOND_DIGIT = f"greeting/llvm-{NEXT}/use-a-digit.patch"
SECOND_WORD = f"spelling/llvm-{NEXT}/spell-the-digit.patch"


def release(toy, major):
    (toy.upstream / VERSION_FILE).parent.mkdir(exist_ok=True)
    (toy.upstream / VERSION_FILE).write_text(f"if(X)\r\n  set(LLVM_VERSION_MAJOR {major})\r\n")
    there(toy, "add", ".")
    there(toy, "commit", "-m", f"Release {major}")
    there(toy, "tag", "--force", "later")


def export(toy, fails=False):
    return toy.series("export", "--from", toy.upstream, fails=fails)


def onto(toy, command, *names, fails=False):
    return toy.series(command, *names, "--onto", toy.upstream, fails=fails)


def seconds(toy):
    return sorted(str(file.relative_to(toy.patches)) for file in toy.patches.glob("*/*/*"))


def rewind(toy):
    there(toy, "reset", "--hard", "later")


def reword_last(toy, *trailers):
    message = "\n".join([EXTRA, "", "Grüße.", "", "Upstream-Status: Pending", *trailers])
    there(toy, "commit", "--amend", "-m", message)


@pytest.fixture
def toy(make_toy):
    """Upstream has the next release, whose words.txt fits neither DIGIT nor WORD."""
    toy = make_toy("my project").add_two_patches()
    add(toy, "words.txt", "one\nzwei\nthree\n", WORD, "spelling", "use-a-digit")
    add(toy, "other.txt", "extra\n", EXTRA, "extra")
    (toy.upstream / "mlir/words.txt").write_bytes(b"one\r\nII\r\nthree\r\n")
    release(toy, NEXT)
    return toy


@pytest.fixture
def ported(toy):
    """Upstream ends with the series, and the second versions are exported."""
    for word in ("2", "zwei"):
        assert "does not apply" in onto(toy, "apply", fails=True)
        resolve(toy, f"one\r\n{word}\r\nthree\r\n")
    onto(toy, "apply")
    assert "2 patches have a second version" in export(toy)
    return toy


def test_only_the_needed_versions_are_stored_and_only_once(ported):
    assert seconds(ported) == [SECOND_DIGIT, SECOND_WORD]
    before = ported.snapshot()
    assert export(ported).count("unchanged") == 2
    ported.series("export")
    assert ported.snapshot() == before
    assert f"2 have a second version for LLVM {NEXT}" in ported.series("check")


@pytest.mark.parametrize("major, line_end", [(NEXT, b"\n"), (NEXT + 1, b"\r\n")])
def test_a_later_release_takes_the_second_versions_without_a_tree(ported, major, line_end):
    wanted = there(ported, "rev-parse", "HEAD:mlir")
    rewind(ported)
    if major != NEXT:
        release(ported, major)
    user = ported.copy("user", links=False)
    for file in user.patches.rglob("*.patch"):
        file.write_bytes(file.read_bytes().replace(b"\n", line_end))
    assert "2 are second versions" in onto(user, "check")
    assert today(pr(user)) == [BRANCH[DIGIT], BRANCH[FILE], BRANCH[EXTRA]]
    assert "differ" not in pr(user) and stacks(user)[BRANCH[WORD]] == [DIGIT, WORD]
    assert SECOND_WORD in onto(user, "apply")
    assert there(user, "rev-parse", "HEAD:mlir") == wanted
    assert not there(user, "diff", "HEAD", BRANCH[WORD], "--", "mlir/words.txt")


def test_the_base_release_takes_the_first_versions(ported):
    there(ported, "reset", "--hard", "toy-1.0")
    assert f"taken for LLVM {MAJOR}" in onto(ported, "check")
    release(ported, MAJOR)
    assert "llvm-" not in onto(ported, "apply")
    assert "not a release after" in export(ported, fails=True)


def test_a_changed_patch_outdates_its_second_version(ported):
    edit(ported, "spelling/spell-the-digit", "Grüße", "Grüezi")
    ported.apply()
    ported.series("check")
    edit(ported, "spelling/spell-the-digit", "+zwei", "+ zwei")
    ported.apply()
    complaint = f"{SECOND_WORD}: spelling/spell-the-digit.patch has changed"
    assert f"warning: {complaint}" in ported.series("export")
    assert complaint in ported.series("check", fails=True)
    rewind(ported)
    assert complaint in onto(ported, "check", fails=True) and complaint in pr(ported, fails=True)
    pr(ported, "extra")
    assert f"warning: {complaint}" in onto(ported, "apply")
    assert f"confirmed  {SECOND_WORD}" in export(ported)
    ported.series("check")


def test_a_patch_that_applies_with_another_result_gets_a_version_until_it_fits(ported):
    (ported.upstream / "mlir/more.txt").write_text("more\n")
    there(ported, "add", ".")
    there(ported, "commit", "--amend", "--no-edit")
    assert f"new        extra/llvm-{NEXT}/add-an-extra.patch" in export(ported)
    there(ported, "reset", "--hard", "HEAD@{1}")
    assert "removed" in export(ported) and not (ported.patches / f"extra/llvm-{NEXT}").exists()


def test_a_version_has_only_the_files_that_differ(ported):
    (ported.upstream / "mlir/zoo.txt").write_text("zebra\n")
    there(ported, "add", ".")
    there(ported, "commit", "--amend", "--no-edit")
    second = ported.patches / f"extra/llvm-{NEXT}/add-an-extra.patch"
    for leaves_out in (False, True):
        if leaves_out:
            there(ported, "checkout", "HEAD~", "--", "mlir/other.txt")
            there(ported, "commit", "--amend", "--no-edit")
        export(ported)
        assert "+zebra" in second.read_text() and "+extra" not in second.read_text()
        assert ("Leaves-Out:" in second.read_text()) == leaves_out
        wanted = there(ported, "rev-parse", "HEAD:mlir")
        rewind(ported)
        onto(ported, "apply")
        assert there(ported, "rev-parse", "HEAD:mlir") == wanted


def test_a_commit_may_need_more_on_the_later_release(ported):
    reword_last(ported, "Needs: nothing")
    assert "'nothing', which is no earlier patch" in export(ported, fails=True)
    assert len(seconds(ported)) == 2
    reword_last(ported, "Needs: add-a-file")
    assert "3 patches have" in export(ported)
    rewind(ported)
    pr(ported, "extra")
    assert stacks(ported)[BRANCH[EXTRA]] == [FILE, EXTRA]
    onto(ported, "apply")
    assert export(ported).count("unchanged") == 3


def test_check_onto_finds_a_need_that_only_the_later_release_has(ported):
    assert "the commit below" in onto(ported, "check")
    (ported.upstream / "mlir/new.txt").write_text("newer\n")
    there(ported, "commit", "--all", "--amend", "--no-edit")
    export(ported)
    said = onto(ported, "check", fails=True)
    assert "may need add-a-file" in said and f"its commit on LLVM {NEXT}" in said


def test_check_onto_names_the_first_misfit_and_changes_nothing(toy):
    before = there(toy, "count-objects"), there(toy, "rev-parse", "HEAD")
    assert "greeting/use-a-digit.patch does not apply after" in onto(toy, "check", fails=True)
    assert (there(toy, "count-objects"), there(toy, "rev-parse", "HEAD")) == before


def test_a_later_release_leaves_out_what_is_superseded(toy):
    edit(toy, "greeting/use-a-digit", "Pending", "Superseded [by #1]")
    commit_there(toy, "words.txt", "one\n2\nthree\n", "Their own fix")
    assert "1 superseded" in onto(toy, "check")
    assert today(pr(toy, "spelling")) == [BRANCH[WORD]]
    assert onto(toy, "apply").startswith("superseded")
    assert titles(toy, since="later")[1:] == [FILE, WORD, EXTRA]
    assert "0 patches have" in export(toy)


def test_export_refuses_a_checkout_that_does_not_end_with_the_series(ported):
    before = ported.snapshot()
    (ported.upstream / "mlir/other.txt").write_text("mine\n")
    assert "uncommitted" in export(ported, fails=True)
    there(ported, "commit", "--all", "-m", "Mine")
    assert f"'Mine' at HEAD~0, where '{EXTRA}' belongs" in export(ported, fails=True)
    there(ported, "reset", "--hard", "HEAD~2")
    there(ported, "commit", "--allow-empty", "-m", EXTRA)
    assert "is empty" in export(ported, fails=True)
    assert "not the top" in ported.series("export", "--from", ported.patches, fails=True)
    assert ported.snapshot() == before


def test_a_second_version_follows_its_patch_to_another_name(ported):
    last = ported.git("rev-parse", "HEAD").strip()
    ported.git("reset", "--hard", "HEAD~")
    ported.git("commit", "--amend", "-m", "[mlir] Use German\n\nBecause.\n\nTopic: german")
    ported.git("cherry-pick", last)
    assert "warning" not in ported.series("export")
    assert seconds(ported) == [f"german/llvm-{NEXT}/use-german.patch", SECOND_DIGIT]


def test_check_names_a_second_version_that_nothing_takes_or_that_is_damaged(ported):
    text = (ported.patches / SECOND_WORD).read_bytes()
    for name in (f"greeting/llvm-{NEXT}/gone.patch", f"spelling/llvm-{MAJOR}/old.patch"):
        (ported.patches / name).parent.mkdir(exist_ok=True)
        (ported.patches / name).write_bytes(text)
    edit(ported, "greeting/use-a-digit", "Pending", "Superseded")
    said = ported.series("check", fails=True)
    assert "gone.patch: this second version has no patch" in said
    assert "old.patch: the base is" in said and f"{SECOND_DIGIT}: its patch is superseded" in said
    (ported.patches / SECOND_WORD).write_text("Nonsense\n")
    assert f"{SECOND_WORD} is no second version" in ported.series("check", fails=True)
