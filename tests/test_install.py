"""scripts/install-packages, with an apt-get that only takes notes."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts/install-packages"
pytestmark = pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="needs Debian")


@pytest.fixture
def install(fake, tmp_path):
    """Returns the exit status, what was said, and whether the missing package was installed."""
    log = tmp_path / "log"
    log.touch()
    fake("dpkg-query", 'test "$3" = present && printf installed')
    fake("sudo", 'test "$1" = --non-interactive || exec env "$@"')
    folder = fake("apt-get", f'echo apt-get ran >&2; echo "$@" >> "{log}"')

    def run(consent, answer=None):
        env = os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"}
        env["MLIR_PROVENANCE_INSTALL"] = consent
        command = [SCRIPT, "present", "absent"]
        if answer is None:
            done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True)
            said = done.stderr.decode()
        else:
            user, terminal = pty.openpty()
            os.write(user, answer.encode())
            done = subprocess.run(command, env=env, stdin=terminal, stderr=terminal, timeout=60)
            said = os.read(user, 4096).decode()
            os.close(user)
            os.close(terminal)
        return done.returncode, said, log.read_text().endswith("recommends absent\n")
    return run


def test_without_a_terminal_it_says_which_and_goes_on(install):
    status, said, installed = install("")
    assert (status, installed) == (0, True)
    assert said.index("absent") < said.index("apt-get ran") and "present" not in said


@pytest.mark.parametrize("consent, complaint", [("no", "sudo sh -c"), ("0", "yes, no or ask")])
def test_the_variable_refuses(install, consent, complaint):
    status, said, installed = install(consent)
    assert (status, installed) == (1, False) and complaint in said


@pytest.mark.parametrize("consent, answer, expected", [
    ("", "y\n", True), ("", "n\n", False), ("", "\n", False), ("", "\x04", False),
    ("yes", "n\n", True),
])
def test_on_a_terminal_it_asks(install, consent, answer, expected):
    status, _, installed = install(consent, answer)
    assert (status, installed) == (int(not expected), expected)
