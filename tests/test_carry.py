"""Taking topics to someone's own checkout, and making pull requests there."""

import pytest

DIGIT, WORD, EXTRA = "[mlir] Use a digit", "[mlir] Spell the digit", "[mlir] Add an extra"


@pytest.fixture
def toy(make_toy):
    """Has the topics greeting, spelling, which needs it, and extra."""
    toy = make_toy().add_two_patches()
    for file, text, title, topic in (
        ("words.txt", "one\nzwei\nthree\n", WORD, "spelling"),
        ("other.txt", "extra\n", EXTRA, "extra"),
    ):
        toy.commit(file, text, title, f"Grüße.\n\nTopic: {topic}\nUpstream-Status: Pending")
    toy.series("export")
    for topic, needs in (("greeting", "nothing"), ("spelling", "`greeting`"), ("extra", "nothing")):
        (toy.patches / topic / "README.md").write_bytes(f"# X\r\n\r\nNeeds: {needs}.\r\n".encode())
    return toy


def there(toy, *arguments):
    return toy.git(*arguments, cwd=toy.upstream).strip()


def titles(toy, branch="HEAD"):
    return there(toy, "log", "--reverse", "--format=%s", f"toy-1.0..{branch}").splitlines()


def commit_there(toy, file, text, title):
    (toy.upstream / "mlir" / file).write_text(text)
    there(toy, "add", ".")
    there(toy, "commit", "-m", title)


def branches(toy):
    return there(toy, "branch", "--list", "--format=%(refname:short)", "provenance/*").split()


def test_a_topic_comes_with_those_that_it_needs(toy):
    toy.series("apply", "--onto", toy.upstream, "spelling")
    assert titles(toy) == [DIGIT, "[mlir] Add a file", WORD]
    assert toy.series("apply", "--onto", toy.upstream).count("already there") == 3
    assert titles(toy)[3:] == [EXTRA]


@pytest.mark.parametrize("command", [["apply", "extra"], ["pr", "extra"]])
def test_a_dirty_checkout_is_left_alone(toy, command):
    (toy.upstream / "mlir/other.txt").write_text("mine\n")
    assert "uncommitted" in toy.series(*command, "--onto", toy.upstream, fails=True)
    assert (toy.upstream / "mlir/other.txt").read_text() == "mine\n"


def test_bad_arguments_are_named(toy):
    assert "'nope' is none" in toy.series("apply", "--onto", toy.upstream, "nope", fails=True)
    assert "not the top" in toy.series("apply", "--onto", toy.upstream / "mlir", fails=True)
    assert "--onto" in toy.series("apply", "extra", fails=True)


@pytest.mark.parametrize("command", ["apply", "pr"])
def test_the_command_goes_on_after_a_conflict(toy, command):
    commit_there(toy, "words.txt", "one\nII\nthree\n", "Theirs")
    arguments = (command, "greeting", "--onto", toy.upstream)
    assert "use-a-digit.patch does not apply" in toy.series(*arguments, fails=True)
    (toy.upstream / "mlir/words.txt").write_text("one\n2 or II\nthree\n")
    there(toy, "add", ".")
    there(toy, "am", "--continue")
    toy.series(*arguments)
    top = branches(toy)[1] if command == "pr" else "HEAD"
    assert titles(toy, top) == ["Theirs", DIGIT, "[mlir] Add a file"]


def test_check_finds_an_undeclared_need(toy):
    assert "3 topics apply" in toy.series("check", "--topics")
    (toy.patches / "spelling/README.md").write_text("Needs: extra\n")
    said = toy.series("check", "--topics", fails=True)
    assert "spelling/spell-the-digit.patch does not apply" in said
    (toy.patches / "spelling/README.md").unlink()
    assert "does not say which topics" in toy.series("check", "--topics", fails=True)


def test_pr_stacks_branches_without_our_trailers(toy):
    start = there(toy, "branch", "--show-current")
    for _ in range(2):
        toy.series("pr", "spelling", "--onto", toy.upstream)
        assert [len(titles(toy, branch)) for branch in branches(toy)] == [1, 2, 3]
        assert there(toy, "branch", "--show-current") == start and not titles(toy)
    message = there(toy, "log", "-1", "--format=%an%n%B", branches(toy)[2])
    assert message == f"Tester\n{WORD}\n\nGrüße.\n\nAssisted-by: AI language models"
    text = (toy.root / "build/pull-requests/spelling/03-spell-the-digit.md").read_text()
    assert text.startswith(f"{WORD}\n\nStacked on: [mlir] Add a file\n\nGrüße.")


@pytest.mark.parametrize("text, title", [("2", "The same change"), ("2.", f"{DIGIT} (#12)")])
def test_pr_leaves_out_what_upstream_has(toy, text, title):
    commit_there(toy, "words.txt", f"one\n{text}\nthree\n", title)
    assert "upstream has it" in toy.series("pr", "greeting", "--onto", toy.upstream)
    assert branches(toy) == ["provenance/greeting/02-add-a-file"]


def test_pr_leaves_out_a_superseded_patch(toy):
    patch = toy.patches / "greeting/use-a-digit.patch"
    patch.write_text(patch.read_text().replace("Pending", "Superseded [by #1]"))
    commit_there(toy, "words.txt", "one\nII\nthree\n", "Their own fix")
    toy.series("pr", "greeting", "--onto", toy.upstream)
    assert [titles(toy, name) for name in branches(toy)] == [["Their own fix", "[mlir] Add a file"]]


def test_pr_does_not_move_a_branch(toy):
    there(toy, "branch", "provenance/extra/01-add-an-extra")
    assert "exists and differs" in toy.series("pr", "extra", "--onto", toy.upstream, fails=True)
    assert not titles(toy, branches(toy)[0]) and there(toy, "branch", "--show-current")


@pytest.mark.parametrize("signed_off", [False, True])
def test_a_fork_is_known_to_have_a_patch_however_long_ago(toy, signed_off):
    toy.series("apply", "--onto", toy.upstream, "spelling")
    if signed_off:
        there(toy, "rebase", "--signoff", "toy-1.0")
    for number in range(6):
        commit_there(toy, "theirs.txt", f"{number}\n", f"Theirs {number}")
    assert toy.series("apply", "--onto", toy.upstream).count("already there") == 3
    assert titles(toy)[-2:] == ["Theirs 5", EXTRA]


@pytest.mark.parametrize("reverts, outcome", [(1, "applied"), (2, "already there")])
def test_a_reverted_patch_is_not_there(toy, reverts, outcome):
    toy.series("apply", "--onto", toy.upstream, "extra")
    for _ in range(reverts):
        there(toy, "revert", "--no-edit", "HEAD")
    assert toy.series("apply", "--onto", toy.upstream, "extra").startswith(outcome)
    assert (toy.upstream / "mlir/other.txt").read_text() == "extra\n"
