"""Taking topics to someone's own checkout, and making pull requests there."""

import pytest

DIGIT, WORD, EXTRA = "[mlir] Use a digit", "[mlir] Spell the digit", "[mlir] Add an extra"
FILE, BOTH = "[mlir] Add a file", "[mlir] Change both"
BRANCH = {
    DIGIT: "provenance/greeting/01-use-a-digit",
    FILE: "provenance/greeting/02-add-a-file",
    WORD: "provenance/spelling/01-spell-the-digit",
    EXTRA: "provenance/extra/01-add-an-extra",
    BOTH: "provenance/both/01-change-both",
}


def add(toy, file, text, title, topic, *needs):
    trailers = [f"Topic: {topic}", "Upstream-Status: Pending", *(f"Needs: {n}" for n in needs)]
    toy.commit(file, text, title, "\n".join(["Grüße.", "", *trailers]))
    toy.series("export")


@pytest.fixture
def toy(make_toy):
    """Has the topics greeting, spelling, which needs one patch of it, and extra."""
    toy = make_toy().add_two_patches()
    add(toy, "words.txt", "one\nzwei\nthree\n", WORD, "spelling", "use-a-digit")
    add(toy, "other.txt", "extra\n", EXTRA, "extra")
    return toy


def add_both(toy, *needs):
    (toy.tree / "mlir/other.txt").write_text("more\n")
    add(toy, "words.txt", "one\nzwei\nthree\nfour\n", BOTH, "both", *needs)


def edit(toy, name, old, new):
    patch = toy.patches / f"{name}.patch"
    patch.write_text(patch.read_text().replace(old, new))


def there(toy, *arguments):
    return toy.git(*arguments, cwd=toy.upstream).strip()


def titles(toy, branch="HEAD", since="toy-1.0"):
    return there(toy, "log", "--reverse", "--format=%s", f"{since}..{branch}").splitlines()


def commit_there(toy, file, text, title):
    (toy.upstream / "mlir" / file).write_text(text)
    there(toy, "add", ".")
    there(toy, "commit", "-m", title)


def branches(toy):
    return there(toy, "branch", "--list", "--format=%(refname:short)", "provenance/*").split()


def stacks(toy):
    return {name: titles(toy, name, since="HEAD") for name in branches(toy)}


def pr(toy, *arguments, fails=False):
    return toy.series("pr", *arguments, "--onto", toy.upstream, fails=fails)


def today(said):
    return said.partition("Can be sent today")[2].partition("Waiting")[0].split()[2:]


def text_of(toy, title):
    name = BRANCH[title].removeprefix("provenance/")
    return (toy.root / f"build/pull-requests/{name}.md").read_text()


@pytest.mark.parametrize("name", ["spelling", "spell-the-digit", "spelling/spell-the-digit.patch"])
def test_a_topic_or_patch_comes_with_the_patches_that_it_needs(toy, name):
    toy.series("apply", "--onto", toy.upstream, name)
    assert titles(toy) == [DIGIT, WORD]
    assert toy.series("apply", "--onto", toy.upstream).count("already there") == 2
    assert titles(toy)[2:] == [FILE, EXTRA]


@pytest.mark.parametrize("command", [["apply", "extra"], ["pr", "extra"]])
def test_a_dirty_checkout_is_left_alone(toy, command):
    (toy.upstream / "mlir/other.txt").write_text("mine\n")
    assert "uncommitted" in toy.series(*command, "--onto", toy.upstream, fails=True)
    assert (toy.upstream / "mlir/other.txt").read_text() == "mine\n"


def test_bad_arguments_are_named(toy):
    assert "'nope' is none" in toy.series("apply", "--onto", toy.upstream, "nope", fails=True)
    assert "not the top" in toy.series("apply", "--onto", toy.upstream / "mlir", fails=True)
    assert "--onto" in toy.series("apply", "extra", fails=True)


def resolve(toy, text):
    (toy.upstream / "mlir/words.txt").write_text(text)
    there(toy, "add", ".")
    there(toy, "am", "--continue")


def test_apply_goes_on_after_a_conflict(toy):
    commit_there(toy, "words.txt", "one\nII\nthree\n", "Theirs")
    arguments = ("apply", "greeting", "--onto", toy.upstream)
    assert "use-a-digit.patch does not apply" in toy.series(*arguments, fails=True)
    resolve(toy, "one\n2 or II\nthree\n")
    toy.series(*arguments)
    assert titles(toy) == ["Theirs", DIGIT, FILE]


def test_check_follows_needs_and_ignores_cover_letters(toy):
    add_both(toy, "spell-the-digit", "add-an-extra")
    (toy.patches / "both/README.md").write_text("Needs: `gone`.\n")
    assert "3 need no other, and the longest stack has 4" in toy.series("check")
    assert "4 topics apply" in toy.series("check", "--topics")


@pytest.mark.parametrize("mode", [[], ["--topics"]])
def test_check_finds_an_undeclared_need_once(toy, mode):
    add_both(toy, "spell-the-digit")
    add(toy, "last.txt", "last\n", "[mlir] Last", "last", "change-both")
    said = toy.series("check", *mode, fails=True)
    assert "both/change-both.patch does not apply" in said and said.count("with only") == 1
    assert "may need add-an-extra" in said and "may need add-a-file" not in said


@pytest.mark.parametrize("need, complaint", [
    ("greeting", "'greeting', which is no patch"),
    ("add-an-extra", "add-an-extra, which comes later"),
    ("spell-the-digit", "itself"),
])
def test_a_bad_need_is_refused(toy, need, complaint):
    edit(toy, "spelling/spell-the-digit", "Needs: use-a-digit", f"Needs: {need}")
    toy.apply()
    for said in (toy.series("check", fails=True), pr(toy, fails=True)):
        assert f"spelling/spell-the-digit.patch: it needs {complaint}" in said


def test_a_name_means_one_patch(toy):
    add(toy, "a.txt", "a\n", "[mlir] Add a file (NFC)", "extra")
    assert (toy.patches / "extra/add-a-file-again.patch").exists()


def test_pr_stacks_only_what_must_be_stacked(toy):
    add_both(toy, "spell-the-digit", "add-an-extra")
    start = there(toy, "branch", "--show-current")
    for names in (["spelling", "add-a-file"], [], []):
        said = pr(toy, *names)
        assert there(toy, "branch", "--show-current") == start and not titles(toy)
    expected = [[DIGIT], [FILE], [DIGIT, WORD], [EXTRA], [DIGIT, WORD, EXTRA, BOTH]]
    assert stacks(toy) == {BRANCH[stack[-1]]: stack for stack in expected}
    assert today(said) == [BRANCH[DIGIT], BRANCH[FILE], BRANCH[EXTRA]] and "differ" not in said
    assert there(toy, "rev-parse", f"{BRANCH[BOTH]}~2") == there(toy, "rev-parse", BRANCH[WORD])
    assert text_of(toy, BOTH).count("Stacked on") == 3 and "Stacked" not in text_of(toy, FILE)


def test_pr_replaces_our_trailers_and_names_what_it_waits_for(toy):
    pr(toy, "spelling")
    body = "Grüße.\n\nAssisted-by: AI language models"
    assert there(toy, "log", "-1", "--format=%an%n%B", BRANCH[WORD]) == f"Tester\n{WORD}\n\n{body}"
    assert text_of(toy, WORD) == f"{WORD}\n\nStacked on: {DIGIT} ({BRANCH[DIGIT]})\n\n{body}\n"


@pytest.mark.parametrize("title", ["The same change", f"{DIGIT} (#12)"])
def test_pr_does_not_wait_for_what_upstream_has(toy, title):
    commit_there(toy, "words.txt", "one\n2\nthree\n", title)
    said = pr(toy, "spelling")
    assert "upstream has it" in said and today(said) == [BRANCH[WORD]]
    assert stacks(toy) == {BRANCH[WORD]: [WORD]} and "Stacked" not in text_of(toy, WORD)


def test_pr_knows_a_patch_that_was_merged_with_changes(toy):
    commit_there(toy, "words.txt", "one\n2.\nthree\n", f"{DIGIT} (#12)")
    assert today(pr(toy, "greeting")) == branches(toy) == [BRANCH[FILE]]


@pytest.mark.parametrize("theirs", ["II", "two"])
def test_pr_leaves_out_a_superseded_patch(toy, theirs):
    edit(toy, "greeting/use-a-digit", "Pending", "Superseded [by #1]")
    edit(toy, "greeting/add-a-file", "Pending", "Pending\nNeeds: use-a-digit")
    commit_there(toy, "words.txt", f"one\n{theirs}\nthree\n\n", "Their own fix")
    assert today(pr(toy, "greeting")) == [BRANCH[FILE]]
    assert stacks(toy) == {BRANCH[FILE]: [FILE]}


def test_pr_carries_a_superseded_patch_if_the_checkout_is_too_old(toy):
    edit(toy, "greeting/use-a-digit", "Pending", "Superseded [by #1]")
    said = pr(toy, "spelling")
    assert "your checkout lacks" in said and today(said) == [BRANCH[WORD]]
    assert stacks(toy) == {BRANCH[WORD]: [DIGIT, WORD]}


def test_a_conflict_holds_up_only_the_patches_that_need_it(toy):
    commit_there(toy, "words.txt", "one\n2\nthree\nfour\n", "Theirs")
    commit_there(toy, "other.txt", "theirs\n", "Theirs too")
    add(toy, "last.txt", "last\n", "[mlir] Last", "last", "add-an-extra")
    said = pr(toy, fails=True)
    assert "pr add-an-extra --resolve" in said and "since it needs add-an-extra" in said
    assert today(said) == branches(toy) == [BRANCH[FILE], BRANCH[WORD]]
    assert there(toy, "branch", "--show-current") and not there(toy, "status", "--short")


def test_a_resolved_conflict_serves_the_patches_that_need_it(toy):
    add(toy, "last.txt", "last\n", "[mlir] Last", "last", "add-an-extra", "add-a-file")
    commit_there(toy, "other.txt", "theirs\n", "Theirs")
    start = there(toy, "branch", "--show-current")
    assert "git am --continue" in pr(toy, "add-an-extra", "--resolve", fails=True)
    (toy.upstream / "mlir/other.txt").write_text("theirs and extra\n")
    there(toy, "add", ".")
    there(toy, "am", "--continue")
    assert "Switch to your main" in pr(toy, fails=True)
    there(toy, "switch", start)
    assert "changes differ from the patch's" in pr(toy)
    assert stacks(toy)["provenance/last/01-last"] == [FILE, EXTRA, "[mlir] Last"]
    assert there(toy, "show", "provenance/last/01-last:mlir/other.txt") == "theirs and extra"


@pytest.mark.parametrize("command", ["apply", "pr"])
def test_a_patch_is_merged_without_an_earlier_one_to_its_file(toy, command):
    lines = "".join(f"{number}\n" for number in range(20))
    add(toy, "long.txt", lines, "[mlir] Long", "long")
    add(toy, "long.txt", f"first\n{lines}", "[mlir] First", "long", "long")
    add(toy, "long.txt", f"first\n{lines}last\n", "[mlir] Last", "long", "long")
    commit_there(toy, "long.txt", lines.replace("17", "XVII"), "[mlir] Long (#1)")
    toy.series(command, "last", "--onto", toy.upstream)
    tip = branches(toy)[0] if command == "pr" else "HEAD"
    assert there(toy, "show", f"{tip}:mlir/long.txt") == lines.replace("17", "XVII") + "last"


def test_pr_does_not_move_a_branch(toy):
    there(toy, "branch", BRANCH[DIGIT])
    said = pr(toy, fails=True)
    assert "exists and differs" in said and today(said) == [BRANCH[FILE], BRANCH[EXTRA]]
    assert not titles(toy, BRANCH[DIGIT]) and there(toy, "branch", "--show-current")


def test_pr_keeps_branches_when_main_and_the_series_move(toy):
    pr(toy)
    before = there(toy, "rev-parse", *branches(toy))
    commit_there(toy, "words.txt", "one\n2\nthree\n", f"{DIGIT} (#12)")
    assert f"{BRANCH[WORD]} exists and differs" in pr(toy, fails=True)
    assert there(toy, "rev-parse", *branches(toy)) == before

    there(toy, "branch", "-D", BRANCH[WORD])
    edit(toy, "spelling/spell-the-digit", "Needs: use-a-digit\n", "")
    order = toy.patches / "series"
    order.write_text(order.read_text().partition("\n")[2])
    assert today(pr(toy)) == [BRANCH[FILE], BRANCH[WORD], BRANCH[EXTRA]]


def test_a_fork_has_a_patch_whose_trailers_have_changed(toy):
    toy.series("apply", "--onto", toy.upstream)
    edit(toy, "greeting/use-a-digit", "Pending", "Superseded")
    assert toy.series("apply", "--onto", toy.upstream).count("already there") == 4


@pytest.mark.parametrize("signed_off", [False, True])
def test_a_fork_is_known_to_have_a_patch_however_long_ago(toy, signed_off):
    toy.series("apply", "--onto", toy.upstream, "spelling")
    if signed_off:
        there(toy, "rebase", "--signoff", "toy-1.0")
    for number in range(6):
        commit_there(toy, "theirs.txt", f"{number}\n", f"Theirs {number}")
    assert toy.series("apply", "--onto", toy.upstream).count("already there") == 2
    assert titles(toy)[-3:] == ["Theirs 5", FILE, EXTRA]


@pytest.mark.parametrize("reverts, outcome", [(1, "applied"), (2, "already there")])
def test_a_reverted_patch_is_not_there(toy, reverts, outcome):
    toy.series("apply", "--onto", toy.upstream, "extra")
    for _ in range(reverts):
        there(toy, "revert", "--no-edit", "HEAD")
    assert toy.series("apply", "--onto", toy.upstream, "extra").startswith(outcome)
    assert (toy.upstream / "mlir/other.txt").read_text() == "extra\n"


def test_pr_gives_what_git_am_gives_and_checks_nothing_out(toy):
    toy.git("mv", "mlir/words.txt", "mlir/Wörter [1].txt")
    toy.git("rm", "mlir/new.txt")
    (toy.tree / "mlir/other.txt").chmod(0o755)
    (toy.tree / "mlir/binary").write_bytes(bytes(range(256)))
    needs = ("add-a-file", "spell-the-digit", "add-an-extra")
    add(toy, "dos.txt", "a \r\nb", "[mlir] Do it all", "all", *needs)
    there(toy, "config", "apply.whitespace", "error")
    moves = there(toy, "reflog")
    pr(toy, "all")
    assert there(toy, "reflog") == moves
    tip = "provenance/all/01-do-it-all"
    assert there(toy, "rev-parse", f"{tip}:mlir") == toy.git("rev-parse", "HEAD:mlir").strip()


def test_pr_follows_a_file_that_upstream_has_renamed(toy):
    there(toy, "mv", "mlir/words.txt", "mlir/terms.txt")
    there(toy, "commit", "-m", "Rename")
    pr(toy, "spelling")
    assert there(toy, "show", f"{BRANCH[WORD]}:mlir/terms.txt") == "one\nzwei\nthree"
