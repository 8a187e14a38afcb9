"""Running other programs, and reporting failures."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NoReturn

Argument = str | Path


class Failure(Exception):
    """A failure whose message tells the user the cause and the next step."""

    @property
    def causes(self) -> str:
        """What a failed command printed, without git's hints."""
        return "\n".join(line for line in str(self).splitlines()[1:] if "hint:" not in line)


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(faults: Iterable[str]) -> None:
    for fault in faults:
        say(f"warning: {fault}")


def refuse(faults: Iterable[str]) -> None:
    if message := "\nerror: ".join(faults):
        raise Failure(message)


def run(*command: Argument, cwd: Path | None = None) -> None:
    """Runs a program whose output is for the user."""
    if subprocess.run(command, cwd=cwd).returncode:
        raise Failure(f"this command failed: {shlex.join(map(str, command))}")


def output(
    *command: Argument,
    cwd: Path | None = None,
    stdin: str = "",
    env: Mapping[str, str] | None = None,
    ok: Iterable[int] = (0,),
) -> str:
    """Returns what a program prints, with every byte and line ending kept."""
    done = subprocess.run(
        command, cwd=cwd, env=env, input=os.fsencode(stdin), capture_output=True
    )
    if done.returncode not in ok:
        said = os.fsdecode(done.stderr).rstrip()
        raise Failure(f"this command failed: {shlex.join(map(str, command))}\n{said}")
    return os.fsdecode(done.stdout)


def git(repository: Path, *arguments: Argument, stdin: str = "", index: Path | None = None) -> str:
    """Runs git without the user's settings, so that everyone gets the same result."""
    env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    env |= {"GIT_AUTHOR_DATE": "2000-01-01T00:00Z", "GIT_COMMITTER_DATE": "2000-01-01T00:00Z"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "MLIR Provenance", f"GIT_{role}_EMAIL": ""}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    return output("git", *arguments, cwd=repository, stdin=stdin, env=env)


def exit_after(main: Callable[[], None]) -> NoReturn:
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"error: {failure}")
    except KeyboardInterrupt:
        say("Interrupted. Run the command again to go on.")
        sys.exit(130)
    sys.exit(0)
