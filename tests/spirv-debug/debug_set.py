"""Describes the non-semantic debug information of a SPIR-V binary, whatever its <id>s are."""

import hashlib
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache

TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\n|[^\s"]+', re.DOTALL)
STATE = {"DebugScope": "scope", "DebugNoScope": "scope", "DebugLine": "line", "DebugNoLine": "line"}
EVENTS = {"DebugDeclare", "DebugValue", "DebugFunctionDefinition"}
TERMINATORS = re.compile(r"Op(Branch|Switch|Return|Kill|Unreachable|Terminate|Ignore|EmitMesh)")
# The translation adds or moves these, or no instruction of the set may precede them.
NO_PLACE = re.compile(r"Op(Label|Branch$|Bitcast|Phi|Variable|Undef|Function(P|E|$)|(No)?Line|Nop)")


@dataclass
class Instruction:
    result: str
    op: str
    operands: list[str]


def disassemble(path, tool):
    text = subprocess.run(
        [tool, "--raw-id", "--no-header", path], check=True, capture_output=True
    ).stdout.decode(errors="replace")
    row = []
    for token in TOKEN.findall(text):
        if token != "\n":
            row.append(token)
        elif row:
            result, row = (row[0], row[2:]) if row[0].startswith("%") else ("", row)
            is_debug = row[0].startswith("OpExtInst") and re.match("Debug(?!Printf)", row[3:4] and row[3] or "")
            yield Instruction(result, row[3], row[4:]) if is_debug else Instruction(result, row[0], row[1:])
            row = []


def facts(path, tool="spirv-dis"):
    """Counts each description, and each event or piece of code with its scope and line."""
    instructions = list(disassemble(path, tool))
    places = {each.result: place for place, each in enumerate(instructions)}
    names = {each.operands[0]: each.operands[1] for each in instructions if each.op == "OpName"}

    @cache
    def describe(token):
        if token not in places:
            return token
        target = instructions[places[token]]
        if target.op == "OpConstant":
            return target.operands[1]
        if target.op != "OpString" and not target.op.startswith("Debug"):
            return f"{target.op.replace('Null', 'Composite')} {names.get(token, '')}"
        # A forward reference may close a cycle.
        parts = [
            "later" if places.get(operand, 0) >= places[token] else describe(operand)
            for operand in target.operands
        ]
        text = " ".join(parts)
        return f"{target.op} {parts[0][:40] if parts else ''} {hashlib.sha1(text.encode()).hexdigest()[:8]}"

    found = Counter()
    state = {}
    for each in instructions:
        if each.op in STATE:
            state[STATE[each.op]] = text = " ".join(map(describe, each.operands))
            if text:
                found[each.op, text] = 1
        elif each.op.startswith("Debug") and each.op not in EVENTS:
            found[each.op, describe(each.result)] += 1
        elif state and not NO_PLACE.match(each.op) or each.op in EVENTS:
            operands = " ".join(map(describe, each.operands)) if each.op in EVENTS else ""
            place = state.get("scope", ""), state.get("line", "")
            if any(place) or operands:
                found[each.op, operands, *place] += 1
        if TERMINATORS.match(each.op):
            state = {}
    return found


def differences(expected, actual, tool="spirv-dis"):
    old, new = facts(expected, tool), facts(actual, tool)
    return [("lost", *fact) for fact in old - new] + [("added", *fact) for fact in new - old]
