"""patches/series: the order of the patches, and the comments that people write there."""

import os

from .workspace import PATCHES

SERIES = PATCHES / "series"


def _read_lines() -> list[str]:
    text = os.fsdecode(SERIES.read_bytes()).removeprefix("\ufeff").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _is_name(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def read_names() -> list[str]:
    return [line.strip() for line in _read_lines() if _is_name(line)]


def write_names(names: list[str]) -> None:
    """Comments move with the patch below them. If that is gone, they keep their place."""
    places = {name: place for place, name in enumerate(names)}
    above: list[list[str]] = [[] for _ in range(len(names) + 1)]
    lines = _read_lines()

    # What a blank line parts from the first patch is about the whole list.
    first = next((i for i, line in enumerate(lines) if _is_name(line)), len(lines))
    start = max((i + 1 for i in range(first) if not lines[i].strip()), default=0)

    pending: list[str] = []
    next_place = 0
    for line in lines[start:]:
        if not _is_name(line):
            pending.append(line)
            continue
        above[places.get(line.strip(), next_place)] += pending
        pending = []
        if line.strip() in places:
            next_place = places[line.strip()] + 1

    result = lines[:start]
    for comments, name in zip(above, names):
        result += [*comments, name]
    result += above[-1] + pending
    draft = SERIES.with_suffix(".new")
    draft.write_bytes(os.fsencode("".join(f"{line}\n" for line in result)))
    draft.replace(SERIES)
