"""Finds the instructions that have a line in stock's result and none in ours.

An instruction without a line has no identity, and we may erase or merge more than stock. So the
instructions of a function are put in groups by their shape: their text and that of their operands'
definitions, without names. A group has lost a line if more of ours lack one than of stock's,
while fewer of ours have one. Ours whose shape stock lacks are then grouped by opcode alone, with
those of stock that are left over.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

VALUE = re.compile(r'%(?:[-\w.$]+|"[^"]*")')
MLIR_OP = re.compile(r' *(?:(%.*?) = )?("([^"]+)"\((.?).*)')
MLIR_CONSTANT = re.compile(r"(?i)constant|\.const(_|$)|poison|undef|mlir\.(zero|none|addressof)")
LLVM_INSTRUCTION = re.compile(r"^  (?:(%\S+) = )?((?:\w*tail )?([a-z]\w*).*)", re.MULTILINE)


@dataclass(frozen=True)
class Instruction:
    function: str
    opcode: str
    shape: tuple[str, ...]
    text: str
    line: int  # Zero if it has none.


Reader = Callable[[str], Iterable[Instruction]]


def _shape(text: str, definitions: dict[str, str]) -> tuple[str, ...]:
    operands = sorted(definitions.get(name, "") for name in VALUE.findall(text))
    return VALUE.sub("%", text), *operands


def read_llvm(ir: str) -> Iterator[Instruction]:
    """Reads LLVM IR, where constants are no instructions."""
    lines = dict(re.findall(r"^!(\d+) = (?:distinct )?!DILocation\(line: (\d+)", ir, re.MULTILINE))
    for name, body in re.findall(r"^define [^@\n]*(@[^(\n]+)(.*?)^}", ir, re.MULTILINE | re.DOTALL):
        body = re.sub(r"\[\n.*?\n  \]", "[]", body, flags=re.DOTALL)  # The cases of a switch.
        found = LLVM_INSTRUCTION.findall(body)
        bare = [re.sub(r", ![\w.]+ !\d+| #\d+", "", text) for _, text, _ in found]
        definitions = {value: VALUE.sub("%", text) for (value, _, _), text in zip(found, bare)}
        for (_, whole, opcode), text in zip(found, bare):
            location = re.search(r", !dbg !(\d+)", whole)
            line = int(lines.get(location[1], 0)) if location else 0
            yield Instruction(name, opcode, _shape(text, definitions), text, line)


def read_mlir(ir: str) -> Iterator[Instruction]:
    """Reads the generic form with inline locations, less its constants."""
    definitions: dict[str, str] = {}
    open_ops: list[re.Match[str]] = []
    for row in ir.split("\n"):
        op = MLIR_OP.fullmatch(row)
        if op and row.endswith("({"):
            open_ops.append(op)
            continue
        if open_ops and row.lstrip().startswith("})"):
            op = open_ops.pop()
        if not op:
            continue
        results, whole, opcode, first_operand = op.groups("")
        text = whole if whole.endswith("({") else whole.rpartition(" loc(")[0]
        definitions |= dict.fromkeys(VALUE.findall(results), VALUE.sub("%", text))
        if first_operand == ")" and MLIR_CONSTANT.search(opcode):
            continue
        # The module that the parser adds has a line only if the input was split.
        if opcode == "builtin.module" and not open_ops:
            continue
        symbols = (re.search(r'sym_name = "(.*?)"', parent[2]) for parent in open_ops)
        function = "".join(f"@{symbol[1]}" for symbol in symbols if symbol)
        position = re.search(r'":([1-9]\d*)', row.rpartition(" loc(")[2])
        line = int(position[1]) if position else 0
        yield Instruction(function, opcode, _shape(text, definitions), text, line)


def _pair(
    stock: Iterable[Instruction], ours: Iterable[Instruction], key: Callable[[Instruction], object]
) -> tuple[list[Instruction], list[Instruction], list[Instruction]]:
    """Returns stock's whose line is lost, stock's that are left over, and ours with no group."""
    groups: dict[object, tuple[list[Instruction], list[Instruction]]]
    groups = defaultdict(lambda: ([], []))
    for side, instructions in enumerate((stock, ours)):
        for instruction in instructions:
            groups[instruction.function, key(instruction)][side].append(instruction)

    lost, left_over, strangers = [], [], []
    for old, new in groups.values():
        if not old:
            strangers += new
            continue
        bare = [each for each in old if not each.line]
        new_bare = sum(not each.line for each in new)
        kept = {each.line for each in new}
        # Those whose line is still there pair off first, so that the right ones are named.
        lined = sorted((each for each in old if each.line), key=lambda each: each.line not in kept)
        unpaired = lined[len(new) - new_bare:]
        count = max(0, new_bare - len(bare))
        lost += unpaired[:count]
        left_over += unpaired[count:] + bare[new_bare:]
    return lost, left_over, strangers


def lost_lines(stock: Iterable[Instruction], ours: Iterable[Instruction]) -> list[Instruction]:
    """Returns the instructions as stock has them."""
    lost, left_over, strangers = _pair(stock, ours, lambda each: each.shape)
    return lost + _pair(left_over, strangers, lambda each: each.opcode)[0]
