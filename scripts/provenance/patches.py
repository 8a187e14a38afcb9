"""The files of patches/: reading, writing, and the rules that they follow."""

import email
import email.policy
import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from .order import read_names, write_names
from .process import Failure
from .workspace import PATCHES

MAX_TITLE = 72
OWN_TRAILERS = re.compile(r"^(?:Topic|Upstream-Status|Needs):.*\n?", re.MULTILINE)
REWORD = "Reword its commit in llvm-project/, then run scripts/series export."
SECOND_VERSION = re.compile(r"([^/]+)/llvm-([1-9][0-9]*)/([^/]+\.patch)")


@dataclass(frozen=True)
class Patch:
    name: str  # TOPIC/FILE.patch
    text: str
    second: str = ""  # The name of the second version, if the diff is from one.

    @property
    def file(self) -> str:
        """Where in patches/ the diff is."""
        return self.second or self.name

    @property
    def topic(self) -> str:
        return self.name.split("/")[0]

    @property
    def stem(self) -> str:
        """The name by which other patches need this one."""
        return PurePosixPath(self.name).stem

    @cached_property
    def title(self) -> str:
        head = os.fsencode(self.text.partition("\n\n")[0])
        return str(email.message_from_bytes(head, policy=email.policy.default).get("Subject", ""))

    @cached_property
    def message(self) -> str:
        """The commit message below the title."""
        below_head = self.text.partition("\n\n")[2]
        return re.split(r"^(?:---$|diff --git )", below_head, 1, re.MULTILINE)[0].strip()

    @cached_property
    def diff(self) -> str:
        start = re.search(r"^diff --git ", self.text, re.MULTILINE)
        return self.text[start.start():] if start else ""

    @property
    def files(self) -> list[str]:
        """The files that the patch adds or changes."""
        return re.findall(r"^\+\+\+ b/([^\t\n]+)", self.text, re.MULTILINE)

    @property
    def is_superseded(self) -> bool:
        return (self.trailer("Upstream-Status") or "").startswith("Superseded")

    def trailers(self, key: str) -> list[str]:
        found = re.findall(rf"^{key}: *(\S.*)$", self.message.split("\n\n")[-1], re.MULTILINE)
        return [value.strip() for value in found]

    def trailer(self, key: str) -> str | None:
        return next(iter(self.trailers(key)), None)


def read_text(name: str) -> str:
    """Returns a file of patches/ as it was before an editor or git changed its line ends."""
    text = os.fsdecode((PATCHES / name).read_bytes()).removeprefix("\ufeff")
    return text.replace("\r\n", "\n") if text.partition("\n")[0].endswith("\r") else text


def _read_patch(name: str) -> Patch:
    if not re.fullmatch(r"[^/.][^/]*/[^/]+\.patch", name):
        raise Failure(f"patches/series lists '{name}'. Write each line as TOPIC/NAME.patch.")
    if not (PATCHES / name).is_file():
        raise Failure(f"{name} is listed but does not exist. Restore it, or remove its line.")
    return Patch(name, read_text(name))


def read_series() -> list[Patch]:
    names = read_names()
    for name, count in Counter(names).items():
        if count > 1:
            raise Failure(f"{name} is listed {count} times. Keep one line in patches/series.")
    return [_read_patch(name) for name in names]


def write_series(old: list[Patch], new: list[Patch]) -> None:
    """Changes only the files that differ. The list never names a missing file."""
    for patch in set(new) - set(old):
        (PATCHES / patch.name).parent.mkdir(exist_ok=True)
        (PATCHES / patch.name).write_bytes(os.fsencode(patch.text))
    names = [patch.name for patch in new]
    if names != [patch.name for patch in old]:
        write_names(names)
    for patch in old:
        if patch.name not in names:
            (PATCHES / patch.name).unlink()


def digest(series: list[Patch]) -> str:
    return hashlib.sha256(os.fsencode("".join(patch.text for patch in series))).hexdigest()


def name_patches(texts: list[str], old: list[Patch]) -> list[Patch]:
    """Gives each patch its file: the one it has, or a new one named after its title."""
    known = {patch.title: PurePosixPath(patch.name) for patch in old}
    series: list[Patch] = []
    for text in texts:
        unnamed = Patch("", text)
        had = known.get(unnamed.title)
        topic = unnamed.trailer("Topic") or (had.parent.name if had else None)
        topic = topic or (series[-1].topic if series else "")
        if not re.fullmatch(r"\w[\w -]*", topic):
            raise Failure(
                f"the commit '{unnamed.title}' names no valid topic. "
                "Give it a trailer such as 'Topic: cse'."
            )
        words = re.findall(r"\w+", re.sub(r"^\[mlir\]|\(NFC\)$|'", "", unnamed.title).lower())
        stem = had.stem if had else "-".join(words) or "untitled"
        taken = {patch.stem for patch in series}
        while stem in taken:
            stem += "-again"
        series.append(Patch(f"{topic}/{stem}.patch", text))
    return series


def broken_rules(series: list[Patch]) -> Iterator[str]:
    for patch in series:
        if not re.match(r"(\[[^\]]+\])+ \S", patch.title):
            yield f"{patch.name}: the title has no tag such as [mlir][CSE]. {REWORD}"
        if len(patch.title) > MAX_TITLE:
            yield f"{patch.name}: the title is longer than {MAX_TITLE} characters. {REWORD}"
        if re.fullmatch(r"([\w-]+:.*\n?)*", patch.message):
            yield f"{patch.name}: the message has no body. {REWORD}"
        if not patch.trailer("Upstream-Status"):
            yield f"{patch.name}: the message has no Upstream-Status: trailer. {REWORD}"
    listed = {PATCHES / patch.name for patch in series}
    for file in sorted(set(PATCHES.rglob("*.patch")) - listed):
        name = file.relative_to(PATCHES)
        if not SECOND_VERSION.fullmatch(name.as_posix()):
            yield f"{name}: it is not listed. Add it to patches/series, or delete it."
