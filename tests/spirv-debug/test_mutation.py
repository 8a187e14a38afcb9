"""A module with a damaged debug instruction imports and exports, or gets an error."""

import os
import random
import subprocess
from array import array
from pathlib import Path

import pytest

BIN = Path(os.environ.get("PROVENANCE_BIN", Path(__file__).parents[2] / "build/bin"))
HEADER_WORDS = 5
DEBUG_OPCODES = {2, 3, 4, 5, 6, 7, 8, 11, 12, 317, 330}


@pytest.fixture(scope="module")
def sample():
    source = Path(__file__).with_name("sample.spvasm")
    command = ["spirv-as", "--target-env", "spv1.3", source, "-o", "-"]
    return array("I", subprocess.run(command, check=True, capture_output=True).stdout)


def debug_instructions(words):
    start = HEADER_WORDS
    while start < len(words):
        count, opcode = divmod(words[start], 1 << 16)
        if opcode in DEBUG_OPCODES:
            yield start, start + count
        start += count


def mutate(sample, rng):
    words = array("I", sample)
    start, end = rng.choice(list(debug_instructions(words)))
    kind = rng.choice(["operand"] * 4 + ["count", "shorten", "drop", "repeat", "truncate"])
    if kind == "operand" and end - start > 1:
        values = [0, rng.randrange(50), rng.randrange(50), 0x41414141, 2**32 - 2, 2**32 - 1]
        words[rng.randrange(start + 1, end)] = rng.choice(values)
    elif kind == "count":
        words[start] = words[start] & 0xFFFF | rng.choice([0, 1, end - start + 1, 0xFFFF]) << 16
    elif kind == "shorten":
        count = rng.randint(1, end - start)
        words[start] = words[start] & 0xFFFF | count << 16
        del words[start + count:end]
    elif kind == "drop":
        del words[start:end]
    elif kind == "repeat":
        words[start:start] = words[start:end]
    else:
        del words[rng.randint(start, end):]
    return words


def translate(data, *flags):
    command = [BIN / "mlir-translate", *flags]
    return subprocess.run(command, input=data, capture_output=True, timeout=60)


def imports(words):
    done = translate(words.tobytes(), "-deserialize-spirv", "-mlir-print-debuginfo")
    if done.returncode:
        # A module that ends before its OpMemoryModel has no instruction to blame.
        explained = b" at word " in done.stderr or b"'addressing_model'" in done.stderr
        assert done.returncode == 1 and explained, done.stderr
        return False
    flags = ("-no-implicit-module", "-serialize-spirv", "-spirv-emit-debug-info")
    done = translate(done.stdout, *flags)
    assert done.returncode == 0, done.stderr
    return True


def test_the_sample_imports(sample):
    assert imports(sample)


@pytest.mark.parametrize("seed", range(4))
def test_mutations(sample, seed):
    rng = random.Random(seed)
    assert {imports(mutate(sample, rng)) for _ in range(60)} == {True, False}
