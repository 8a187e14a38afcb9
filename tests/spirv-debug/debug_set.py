"""Describes the non-semantic debug information of a SPIR-V binary, whatever its <id>s are."""

import hashlib
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from functools import cache

SET = "NonSemantic.Shader.DebugInfo"
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\n|[^\s"]+', re.DOTALL)
DEBUG = re.compile(r"Debug(?!Printf)")
# These hold until the end of the block.
STATE = {"DebugScope": "scope", "DebugNoScope": "scope", "DebugLine": "line", "DebugNoLine": "line"}
# These happen at a place in a block. All others of the set describe something.
EVENTS = {"DebugDeclare", "DebugValue", "DebugFunctionDefinition"}
TERMINATORS = re.compile(r"Op(Branch|Switch|Return|Kill|Unreachable|Terminate|Ignore|EmitMesh)")
# The translation adds or moves these, or no instruction of the set may precede them.
NO_PLACE = re.compile(r"Op(Label|Branch$|Bitcast|Phi|Variable|Undef|Function(P|E|$)|(No)?Line|Nop)")


@dataclass
class Instruction:
    result: str
    op: str  # For an instruction of the set, its name there.
    operands: list[str]


def parse(tokens):
    result = ""
    if tokens[0].startswith("%"):
        result, _, *tokens = tokens
    op, *operands = tokens
    if op.startswith("OpExtInst") and len(operands) > 2 and DEBUG.match(operands[2]):
        _type, _set, op, *operands = operands
    return Instruction(result, op, operands)


def disassemble(path, tool="spirv-dis"):
    done = subprocess.run([tool, "--raw-id", "--no-header", path], check=True, capture_output=True)
    # A string may have several lines.
    row = []
    for token in TOKEN.findall(done.stdout.decode(errors="replace")):
        if token != "\n":
            row.append(token)
        elif row:
            yield parse(row)
            row = []


def describer(instructions):
    """Returns a function that says what an operand is, without any <id>."""
    places = {each.result: place for place, each in enumerate(instructions)}
    names = {each.operands[0]: each.operands[1] for each in instructions if each.op == "OpName"}

    @cache
    def describe(token):
        if token not in places:
            return token
        target = instructions[places[token]]
        if target.op == "OpConstant":
            return target.operands[1]
        if target.op != "OpString" and not DEBUG.match(target.op):
            # A null constant comes back as a composite of zeros.
            return f"{target.op.replace('Null', 'Composite')} {names.get(token, '')}"
        # A forward reference may close a cycle.
        parts = [
            "later" if places.get(operand, 0) >= places[token] else describe(operand)
            for operand in target.operands
        ]
        # The hint is for people. In full, descriptions would grow exponentially.
        hint = parts[0][:40] if parts else ""
        digest = hashlib.sha1(" ".join(parts).encode()).hexdigest()[:8]
        return f"{target.op} {hint} {digest}"

    return describe


def facts(path, tool="spirv-dis"):
    """Counts each description, and each event or piece of code with its scope and line."""
    instructions = list(disassemble(path, tool))
    # A tool that is older than the set prints only numbers, and no difference would show.
    sets = {each.result for each in instructions if SET in "".join(each.operands[:1])}
    is_used = any(each.op == "OpExtInst" and each.operands[1] in sets for each in instructions)
    if is_used and not any(DEBUG.match(each.op) for each in instructions):
        raise ValueError(f"{tool} does not know the version of {SET} in {path}")

    describe = describer(instructions)
    found = Counter()
    state = {}
    for each in instructions:
        place = state.get("scope", ""), state.get("line", "")
        if each.op in STATE:
            state[STATE[each.op]] = text = " ".join(map(describe, each.operands))
            if text:
                found[each.op, text] = 1  # However often it is repeated.
        elif each.op in EVENTS:
            found[each.op, " ".join(map(describe, each.operands)), *place] += 1
        elif DEBUG.match(each.op):
            found[each.op, describe(each.result)] += 1
        elif any(place) and not NO_PLACE.match(each.op):
            found[each.op, "", *place] += 1
        if TERMINATORS.match(each.op):
            state = {}
    return found


def differences(expected, actual, tool="spirv-dis"):
    """Lists the facts that only one of two binaries has."""
    old, new = facts(expected, tool), facts(actual, tool)
    return [("lost", *fact) for fact in old - new] + [("added", *fact) for fact in new - old]
