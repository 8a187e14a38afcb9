"""scripts/series on a toy repository."""

import shutil

import pytest

DIGIT, FILE = "greeting/use-a-digit.patch", "greeting/add-a-file.patch"


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_export_lists_the_patches_in_order(toy):
    assert (toy.patches / "series").read_text() == f"{DIGIT}\n{FILE}\n"
    assert "in order" in toy.series("check")


def test_applying_and_exporting_changes_nothing(toy):
    toy.commit("dos.txt", "a \r\nb", "[mlir][IR] Grüße, with a title so long that git folds it")
    toy.series("export")
    before = toy.snapshot()
    toy.series("export")
    assert toy.snapshot() == before

    shutil.rmtree(toy.tree)
    toy.apply()
    assert toy.read("dos.txt") == "a \r\nb"
    toy.series("export")
    assert toy.snapshot() == before


def test_export_removes_the_patch_of_a_dropped_commit(toy):
    toy.git("reset", "--hard", "HEAD~")
    toy.series("export")
    assert not (toy.patches / FILE).exists()
    assert "in order" in toy.series("check")


def test_a_commit_without_a_topic_joins_the_one_before(toy):
    toy.commit("a.txt", "a\n", "[mlir] Add a", "Because.\n\nUpstream-Status: Pending")
    toy.series("export")
    assert (toy.patches / "greeting/add-a.patch").exists()


def test_files_as_editors_save_them(toy):
    (toy.patches / "series").write_bytes(f"\ufeff{DIGIT} \r\n\r\n# Next\r\n{FILE}".encode())
    for name in (DIGIT, "base"):
        (toy.patches / name).write_bytes((toy.patches / name).read_bytes().replace(b"\n", b"\r\n"))
    shutil.rmtree(toy.tree)
    toy.apply()
    assert toy.read("words.txt") == "one\n2\nthree\n"
    assert "in order" in toy.series("check")


def test_apply_touches_only_what_differs(toy):
    before = (toy.tree / "mlir/words.txt").stat().st_mtime_ns
    edit(toy.patches / DIGIT, "Because.", "For a reason.")
    edit(toy.patches / FILE, "+new", "+newer")
    assert "not applied" in toy.series("status")
    toy.apply()
    assert toy.read("new.txt") == "newer\n"
    assert (toy.tree / "mlir/words.txt").stat().st_mtime_ns == before


def test_a_conflict_names_the_patch_and_changes_nothing(toy):
    head = toy.git("rev-parse", "HEAD")
    edit(toy.patches / DIGIT, " three", " drei")
    for said in (toy.apply(fails=True), toy.series("check", fails=True)):
        assert f"{DIGIT} does not apply" in said and "git am -3" in said
    assert toy.git("rev-parse", "HEAD") == head
    assert not toy.git("status", "--short")


def test_uncommitted_work_is_kept(toy):
    (toy.tree / "mlir/new.txt").write_text("mine\n")
    assert "uncommitted" in toy.apply()
    edit(toy.patches / FILE, "+new", "+newer")
    assert "git stash" in toy.apply(fails=True)
    assert toy.read("new.txt") == "mine\n"


def test_an_untracked_file_is_kept(toy):
    (toy.tree / "mlir/renamed.txt").write_text("mine\n")
    edit(toy.patches / FILE, "new.txt", "renamed.txt")
    assert "renamed.txt" in toy.apply(fails=True)
    assert toy.read("renamed.txt") == "mine\n"


def test_unexported_commits_are_kept(toy):
    toy.commit("mine.txt", "mine\n", "[mlir] Mine")
    assert "not exported" in toy.apply()
    assert "'[mlir] Mine' has no patch" in toy.series("check", fails=True)
    edit(toy.patches / FILE, "+new", "+newer")
    assert "not exported" in toy.apply(fails=True)
    assert toy.read("mine.txt") == "mine\n"


def test_export_keeps_patches_that_were_not_applied(toy):
    edit(toy.patches / FILE, "+new", "+newer")
    before = toy.snapshot()
    assert "apply first" in toy.series("export", fails=True)
    assert toy.snapshot() == before


def test_export_waits_for_the_end_of_a_rebase(toy):
    toy.env["GIT_SEQUENCE_EDITOR"] = "sed -i 1s/pick/edit/"
    toy.git("rebase", "-i", "base")
    assert "under way" in toy.series("export", fails=True)
    assert "under way" in toy.series("status")
    assert (toy.patches / FILE).exists()


def test_check_finds_a_patch_that_applies_only_at_an_offset(toy):
    edit(toy.patches / DIGIT, "@@ -1,3 +1,3 @@", "@@ -2,3 +2,3 @@")
    assert DIGIT in toy.series("check", fails=True)


@pytest.mark.parametrize("title, rest, complaint", [
    ("No tag", "Because.\n\nUpstream-Status: Pending", "no tag"),
    ("[mlir] " + "long " * 14, "Because.\n\nUpstream-Status: Pending", "longer than 72"),
    ("[mlir] No body", "Upstream-Status: Pending", "no body"),
    ("[mlir] No status", "Because.", "no Upstream-Status:"),
])
def test_check_reads_the_message(toy, title, rest, complaint):
    toy.commit("a.txt", "a\n", title, rest)
    toy.series("export")
    said = toy.series("check", fails=True)
    assert "greeting/" in said and complaint in said and "Reword" in said


@pytest.mark.parametrize("lines, complaint", [
    ([DIGIT, FILE, DIGIT], f"{DIGIT} is listed 2 times"),
    ([DIGIT], f"{FILE}: it is not listed"),
    ([DIGIT, FILE, "greeting/gone.patch"], "greeting/gone.patch is listed but does not exist"),
    (["../outside.patch"], "TOPIC/NAME.patch"),
])
def test_check_reads_the_list(toy, lines, complaint):
    (toy.patches / "series").write_text("\n".join(lines))
    assert complaint in toy.series("check", fails=True)


@pytest.mark.parametrize("todo, expected", [
    ("2{p;s/.*/exec git commit --allow-empty -m More/}",
     "H||a|DIGIT||b|FILE|greeting/more.patch|z"),
    ("1{h;d};2G", "H|||b|FILE|a|DIGIT|z"),
    ("1d", "H||a||b|FILE|z"),
    ("2d", "H||a|DIGIT||b|z"),
    ("1{p;s/.*/exec git commit --amend -m New -m Topic:greeting/}",
     "H||a|greeting/new.patch||b|FILE|z"),
])
def test_export_keeps_comments_with_their_patches(toy, todo, expected):
    def spelled(lines):
        words = {"DIGIT": DIGIT, "FILE": FILE} | {word: f"# {word} ü" for word in "Habz"}
        return "".join(f"{words.get(line, line)}\n" for line in lines.split("|"))

    (toy.patches / "series").write_text(spelled("H||a|DIGIT||b|FILE|z"), newline="\r\n")
    toy.env["GIT_SEQUENCE_EDITOR"] = f"sed -i '{todo}'"
    toy.git("rebase", "-i", "base")
    toy.series("export")
    assert (toy.patches / "series").read_text() == spelled(expected)
