"""The topics of the series, and which of them need which."""

import re
from collections.abc import Sequence

from .patches import Patch
from .process import Failure
from .workspace import PATCHES


def topics_of(series: Sequence[Patch]) -> list[str]:
    return list(dict.fromkeys(patch.topic for patch in series))


def _declared_needs(topic: str) -> list[str]:
    letter = PATCHES / topic / "README.md"
    text = letter.read_text(encoding="utf-8-sig") if letter.exists() else ""
    if line := re.search(r"^Needs:(.*)$", text, re.MULTILINE):
        return [name for word in line[1].split(",") if (name := word.strip(" `.")) != "nothing"]
    raise Failure(
        f"patches/{topic}/README.md does not say which topics it needs. "
        "Give it a line such as 'Needs: cse' or 'Needs: nothing'."
    )


def with_needs(series: Sequence[Patch], topics: Sequence[str]) -> list[Patch]:
    """Returns the patches of the topics and of all that they need, in the order of the series."""
    known = topics_of(series)
    pending = [(topic, "") for topic in topics]
    chosen = set()
    while pending:
        topic, origin = pending.pop()
        if topic not in known:
            raise Failure(f"'{topic}'{origin} is none of the topics ({', '.join(known)}).")
        if topic not in chosen:
            chosen.add(topic)
            pending += [(need, f", which {topic} needs,") for need in _declared_needs(topic)]
    return [patch for patch in series if patch.topic in chosen]
