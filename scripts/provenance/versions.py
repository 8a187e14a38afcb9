"""Second versions: the diffs that take the place of a patch's own on a later release.

patches/TOPIC/llvm-MAJOR/NAME.patch has a few fields, a blank line, and a diff. It has no message,
and only the needs and the files in which it differs, so that the rest cannot drift.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from .patches import SECOND_VERSION, Patch, read_text
from .process import Failure
from .workspace import MAJOR, PATCHES

FILE_START = "diff --git "
FIELDS = re.compile(
    rf"Made-From: \w+\n(?:(?:Also-Needs|Does-Not-Need|Leaves-Out): \S.*\n)*\n(?={FILE_START}|\Z)"
)


def by_file(diff: str) -> dict[str, str]:
    """Splits a diff. The key of a part is the pair of paths in its first line."""
    parts = re.split(rf"^(?={FILE_START})", diff, flags=re.MULTILINE)[1:]
    return {part.partition("\n")[0].removeprefix(FILE_START).strip(): part for part in parts}


@dataclass(frozen=True)
class Version:
    patch: str  # The name of the patch.
    release: int
    made_from: str  # The fingerprint of the patch's diff.
    more_needs: tuple[str, ...]
    fewer_needs: tuple[str, ...]
    left_out: tuple[str, ...]  # The files that only the first version touches, as in by_file.
    diff: str

    @property
    def name(self) -> str:
        path = PurePosixPath(self.patch)
        return f"{path.parent}/llvm-{self.release}/{path.name}"

    @property
    def text(self) -> str:
        return "\n".join([
            f"Made-From: {self.made_from}",
            *(f"Also-Needs: {need}" for need in self.more_needs),
            *(f"Does-Not-Need: {need}" for need in self.fewer_needs),
            *(f"Leaves-Out: {file}" for file in self.left_out),
            "", self.diff,
        ])

    def in_place_of(self, first: Patch) -> Patch:
        """Returns a whole patch: the first version, with the needs and the files of this one."""
        head, _, rest = first.text.removesuffix(first.diff).partition("\n\n")
        body, gap, trailers = first.message.rpartition("\n\n")
        lines = [
            line for line in trailers.split("\n")
            if not (line.startswith("Needs:") and line[6:].strip() in self.fewer_needs)
        ]
        had = first.trailers("Needs")
        lines += [f"Needs: {need}" for need in self.more_needs if need not in had]
        rest = rest.replace(first.message, body + gap + "\n".join(lines), 1)
        parts = by_file(first.diff) | by_file(self.diff)
        diff = "".join(part for file, part in parts.items() if file not in self.left_out)
        return Patch(first.name, f"{head}\n\n{rest}{diff}", self.name)


def fingerprint(diff: str) -> str:
    """Ignores blob ids and the headers of hunks. Unlike git patch-id, it heeds white space."""
    text = re.sub(r"^(index|@@) .*", r"\1", diff, flags=re.MULTILINE)
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:40]


def _read_version(name: str, topic: str, release: str, file: str) -> Version:
    text = read_text(name)
    fields = FIELDS.match(text)
    if not fields:
        raise Failure(
            f"{name} is no second version: it must have a line Made-From:, any lines Also-Needs:, "
            "Does-Not-Need: and Leaves-Out:, a blank line, and a diff. Restore it, or delete it "
            "and run scripts/series export --from CHECKOUT."
        )
    head = fields[0]

    def values(key: str) -> tuple[str, ...]:
        return tuple(map(str.strip, re.findall(rf"^{key}: (.*)", head, re.MULTILINE)))

    return Version(
        f"{topic}/{file}", int(release), values("Made-From")[0],
        values("Also-Needs"), values("Does-Not-Need"), values("Leaves-Out"), text[fields.end():],
    )


def read_versions() -> list[Version]:
    names = sorted(file.relative_to(PATCHES).as_posix() for file in PATCHES.glob("*/*/*.patch"))
    matches = filter(None, map(SECOND_VERSION.fullmatch, names))
    return [_read_version(match[0], *match.groups()) for match in matches]


def write_versions(old: list[Version], new: list[Version]) -> None:
    """Changes only the files that differ, and deletes only after it has written."""
    for version in set(new) - set(old):
        (PATCHES / version.name).parent.mkdir(parents=True, exist_ok=True)
        (PATCHES / version.name).write_bytes(os.fsencode(version.text))
    for name in {version.name for version in old} - {version.name for version in new}:
        file = PATCHES / name
        file.unlink()
        if not any(file.parent.iterdir()):
            file.parent.rmdir()


def _in_force(versions: list[Version], release: int) -> dict[str, Version]:
    """For each patch that has any, the latest version that is not for a later release."""
    ordered = sorted(versions, key=lambda version: version.release)
    return {each.patch: each for each in ordered if int(MAJOR) < each.release <= release}


def for_release(series: list[Patch], versions: list[Version], release: int) -> list[Patch]:
    """Returns the series with its second versions. Superseded patches stay, for what they need."""
    chosen = _in_force(versions, release)
    return [
        chosen[patch.name].in_place_of(patch)
        if patch.name in chosen and not patch.is_superseded else patch
        for patch in series
    ]


def outdated(series: list[Patch], versions: list[Version]) -> Iterator[str]:
    patches = {patch.name: patch for patch in series}
    for version in versions:
        if version.patch in patches:
            if version.made_from != fingerprint(patches[version.patch].diff):
                yield (
                    f"{version.name}: {version.patch} has changed since this was made from it. "
                    f"Make the same change in a checkout of LLVM {version.release} that has the "
                    "series, then run scripts/series export --from CHECKOUT."
                )


def strays(series: list[Patch], versions: list[Version]) -> Iterator[str]:
    patches = {patch.name: patch for patch in series}
    for version in versions:
        if version.release <= int(MAJOR):
            yield f"{version.name}: the base is LLVM {MAJOR}, so nothing takes it. Delete it."
        elif version.patch not in patches:
            yield (
                f"{version.name}: this second version has no patch. Give it the topic and the "
                "file name of its patch, or delete it if the patch is gone."
            )
        elif patches[version.patch].is_superseded:
            yield f"{version.name}: its patch is superseded, so nothing takes it. Delete it."


def following(versions: list[Version], old: list[Patch], new: list[Patch]) -> list[Version]:
    """Returns the versions under the new names of their patches. None is dropped.

    A patch is known by its title, or else by its diff.
    """
    old_titles = {patch.title for patch in old}
    renamed: dict[str, Patch] = {}
    for was in old:
        heirs = [patch for patch in new if patch.title == was.title] or [
            patch for patch in new
            if patch.title not in old_titles and fingerprint(patch.diff) == fingerprint(was.diff)
        ]
        if len(heirs) == 1:
            renamed[was.name] = heirs[0]
    stems = {PurePosixPath(name).stem: patch.stem for name, patch in renamed.items()}

    moved: dict[str, Version] = {}
    for version in versions:
        heir = replace(
            version,
            patch=renamed[version.patch].name if version.patch in renamed else version.patch,
            more_needs=tuple(stems.get(need, need) for need in version.more_needs),
            fewer_needs=tuple(stems.get(need, need) for need in version.fewer_needs),
        )
        if heir.name in moved:
            raise Failure(
                f"two second versions would have the name {heir.name}. "
                "Move or delete the file that has it now, then run the command again."
            )
        moved[heir.name] = heir
    return list(moved.values())
