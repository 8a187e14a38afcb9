"""Runs tools on many inputs in few processes, and tells what became of each input."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

Pipeline = tuple[tuple[str, ...], ...]  # Each step is a tool's name and its flags.

MARKER = "// =====next input====="
SPLIT = (f"-split-input-file={MARKER}", f"-output-split-marker={MARKER}")
ASSERTION = re.compile(r".*(?:Assertion .* failed|UNREACHABLE executed).*")


class End(Enum):
    ACCEPTED = "accepted"
    REFUSED = "refusal"
    CRASHED = "crash"
    HUNG = "hang"
    ASSERTED = "assertion failure"


@dataclass(frozen=True)
class Outcome:
    end: End
    printed: str  # The result, or else the gist of the complaint.
    pipeline: Pipeline  # With the text, this reproduces it.
    text: str

    @property
    def is_orderly(self) -> bool:
        return self.end in (End.ACCEPTED, End.REFUSED)


def _gist(complaint: str) -> str:
    found = re.search(r".*(?:error:|LLVM ERROR).*", complaint)
    return found[0] if found else ""


@dataclass(frozen=True)
class Tools:
    folder: Path
    timeout: float  # Seconds, and as many again for each megabyte of input.

    def _step(self, step: tuple[str, ...], text: str, seconds: float) -> tuple[End, str, str]:
        """Returns how the tool ended, its output, and its complaint."""
        # Symbolizing the stack of a crash takes seconds.
        env = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        try:
            done = subprocess.run(
                [str(self.folder / step[0]), *step[1:]], input=os.fsencode(text),
                capture_output=True, env=env, timeout=seconds * (1 + len(text) / 1e6),
            )
        except subprocess.TimeoutExpired as expired:
            return End.HUNG, "", f"no result after {expired.timeout:.0f} seconds"
        printed, said = os.fsdecode(done.stdout), os.fsdecode(done.stderr)
        if done.returncode in (0, 1):
            return End.REFUSED if done.returncode else End.ACCEPTED, printed, _gist(said)
        if assertion := ASSERTION.search(said):
            return End.ASSERTED, "", assertion[0]
        return End.CRASHED, "", f"{step[0]} ended with status {done.returncode}"

    def run_one(self, pipeline: Pipeline, text: str) -> Outcome:
        printed = text
        for step in pipeline:
            end, printed, complaint = self._step(step, printed, self.timeout)
            if end != End.ACCEPTED:
                return Outcome(end, complaint, pipeline, text)
        return Outcome(End.ACCEPTED, printed, pipeline, text)

    def run(self, pipeline: Pipeline, texts: Sequence[str]) -> list[Outcome]:
        """Gives one process all the texts, and halves them only if it does not survive."""
        if len(texts) < 2 or len(pipeline) > 1:
            return [self.run_one(pipeline, text) for text in texts]
        step, joined = pipeline[0] + SPLIT, f"\n{MARKER}\n".join(texts) + "\n"
        # A batch that is merely slow loses nothing by being halved early.
        end, printed, complaint = self._step(step, joined, self.timeout / 4)
        parts = printed.split(f"{MARKER}\n")
        if end in (End.ACCEPTED, End.REFUSED) and len(parts) == len(texts):
            return [
                Outcome(End.ACCEPTED if part else End.REFUSED, part, (step,), joined)
                for part in parts
            ]

        half = len(texts) // 2
        outcomes = self.run(pipeline, texts[:half]) + self.run(pipeline, texts[half:])
        if end in (End.CRASHED, End.ASSERTED) and all(each.is_orderly for each in outcomes):
            # It takes more than one of the inputs.
            outcomes[-1] = Outcome(end, complaint, (step,), joined)
        return outcomes
