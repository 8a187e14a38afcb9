"""Choosing patches, and which of them need which."""

from collections.abc import Iterable, Iterator, Sequence

from .patches import REWORD, Patch
from .process import Failure, refuse

Stacks = dict[str, list[Patch]]

DECLARE = (
    "Give its commit in llvm-project/ a trailer 'Needs: NAME', or move its change away "
    "from the other patch's. Then run scripts/series export."
)


def topics_of(series: Sequence[Patch]) -> list[str]:
    return list(dict.fromkeys(patch.topic for patch in series))


def choose(series: Sequence[Patch], names: Sequence[str]) -> list[Patch]:
    """Returns the named topics and patches in the order of the series, or all if none is named."""
    chosen: set[Patch] = set()
    for name in names:
        found = [patch for patch in series if patch.topic == name] or [
            patch for patch in series if name.removeprefix("patches/") in (patch.stem, patch.name)
        ]
        if not found:
            topics = ", ".join(topics_of(series))
            raise Failure(f"'{name}' is none of the topics ({topics}), and no patch.")
        chosen.update(found)
    return [patch for patch in series if patch in chosen or not names]


def needs_of(series: Sequence[Patch]) -> dict[Patch, list[Patch]]:
    """Returns all that each patch needs, directly or not, in the order of the series."""
    needs: dict[Patch, list[Patch]] = {}
    earlier: dict[str, Patch] = {}
    faults = []
    for patch in series:
        found: set[Patch] = set()
        for name in patch.trailers("Needs"):
            if name in earlier:
                found.update([earlier[name], *needs[earlier[name]]])
            elif patch.second:
                faults.append(
                    f"{patch.second}: it needs '{name}', which is no earlier patch. Correct the "
                    "Needs: trailers of its commit, then run scripts/series export --from CHECKOUT."
                )
            elif name == patch.stem:
                faults.append(f"{patch.name}: it needs itself. Drop that trailer. {REWORD}")
            elif any(other.stem == name for other in series):
                faults.append(
                    f"{patch.name}: it needs {name}, which comes later. Reorder the commits in "
                    "llvm-project/, or drop that trailer, then run scripts/series export."
                )
            else:
                faults.append(
                    f"{patch.name}: it needs '{name}', which is no patch. Each Needs: trailer "
                    f"takes one file name, without its folder and .patch. {REWORD}"
                )
        needs[patch] = [other for other in needs if other in found]
        earlier[patch.stem] = patch
    refuse(faults)
    return needs


def with_needs(series: Sequence[Patch], names: Sequence[str]) -> list[Patch]:
    """Returns the named topics and patches with all that they need."""
    needs = needs_of(series)
    chosen = {each for patch in choose(series, names) for each in (patch, *needs[patch])}
    return [patch for patch in series if patch in chosen]


def describe(stacks: Stacks) -> str:
    sizes = [len(stack) for stack in stacks.values()]
    return f"{sizes.count(1)} need no other, and the longest stack has {max(sizes, default=0)}"


def undeclared_needs(
    misfits: Iterable[tuple[str, Patch, str]],
    series: list[Patch],
    stacks: Stacks,
    step: str = DECLARE,
) -> Iterator[str]:
    """Explains the stacks that fail. A patch is reported for the first stack only."""
    reported = set()
    for name, misfit, causes in misfits:
        if misfit in reported:
            continue
        reported.add(misfit)
        files = {file for file in misfit.files if file in causes}
        suspects = [
            patch.stem for patch in series[:series.index(misfit)]
            if patch not in stacks[name] and files.intersection(patch.files)
        ]
        whose = "it" if name == misfit.name else name
        yield "\n".join([
            f"{misfit.file} does not apply with only the patches that {whose} needs.",
            causes,
            *(f"It may need {suspect}, which changes the same file." for suspect in suspects[-5:]),
            step,
        ])
