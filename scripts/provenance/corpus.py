"""The inputs of scripts/compare, and the pipelines that each goes through."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .lost_lines import Reader, read_llvm, read_mlir
from .trial import Pipeline

# What one process takes: enough to hide its start, and little enough to be halved cheaply.
BATCH_INPUTS = 64
BATCH_BYTES = 64_000


@dataclass(frozen=True)
class Input:
    name: str
    line: int
    text: str

    @property
    def in_place(self) -> str:
        """The text on the lines that it has in its file."""
        return "\n" * (self.line - 1) + self.text


@dataclass(frozen=True)
class Mode:
    name: str
    pipeline: Pipeline
    reader: Reader | None = None


@dataclass(frozen=True)
class Batch:
    modes: tuple[Mode, ...]  # Each gets only the inputs that we accept in the one before.
    inputs: list[Input]


LENIENT = ("-allow-unregistered-dialect", "-mlir-disable-threading")
PASSES = ("-canonicalize", "-cse", "-mlir-print-debuginfo")
GENERIC = ("-mlir-print-op-generic", "-mlir-print-local-scope")
OPT = (
    Mode("mlir-opt", (("mlir-opt", *LENIENT),)),
    Mode("mlir-opt -canonicalize -cse", (("mlir-opt", *LENIENT, *PASSES, *GENERIC),), read_mlir),
)
C = Mode("C to LLVM IR", (("mlir-opt", *PASSES), ("mlir-translate", "-mlir-to-llvmir")), read_llvm)

# A translation gets the files whose RUN lines name it.
TRANSLATIONS = {
    flags[0]: Mode(f"mlir-translate {flags[0]}", (("mlir-translate", *flags, *LENIENT),))
    for flags in (
        ("-import-llvm",),
        ("-mlir-to-llvmir",),
        ("-serialize-spirv", "-no-implicit-module"),
        ("-test-spirv-roundtrip", "-no-implicit-module"),
    )
}


def _split(file: Path, text: str) -> Iterator[Input]:
    line = 1
    for part in text.split("// -----") if "-split-input-file" in text else [text]:
        if part.strip():
            yield Input(str(file), line, part)
        line += part.count("\n")


def batches(files: Iterable[Path]) -> Iterator[Batch]:
    """Splits .mlir and .ll files as their tests do, and packs the parts."""
    inputs: dict[tuple[Mode, ...], list[Input]] = defaultdict(list)
    for file in files:
        text = os.fsdecode(file.read_bytes())
        parts = list(_split(file, text))
        runs = " ".join(re.findall(r"RUN:.*", text))
        if file.suffix == ".ll":
            inputs[TRANSLATIONS["-import-llvm"],] += parts
            continue
        inputs[OPT] += parts
        for flag, mode in TRANSLATIONS.items():
            if flag in runs and flag != "-import-llvm":
                inputs[mode,] += parts

    for modes, parts in inputs.items():
        start = size = 0
        for end, part in enumerate(parts, 1):
            size += len(part.text)
            if end - start == BATCH_INPUTS or size >= BATCH_BYTES or end == len(parts):
                yield Batch(modes, parts[start:end])
                start, size = end, 0
