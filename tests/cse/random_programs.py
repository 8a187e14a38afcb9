"""Random functions of arithmetic, loads, stores, calls, branches and loops, rich in repeats."""

import itertools
import random

MEMORY = "memref<4xi32>"
BUMP_CALL = f"func.call @bump(%memory) : ({MEMORY}) -> i32"

PRELUDE = f"""
llvm.func @putchar(i32) -> i32
func.func @print(%value: i32) {{
  %first = arith.constant 0 : i32
  %end = arith.constant 32 : i32
  %step = arith.constant 4 : i32
  %mask = arith.constant 15 : i32
  %letter = arith.constant 97 : i32
  scf.for %shift = %first to %end step %step : i32 {{
    %shifted = arith.shrui %value, %shift : i32
    %digit = arith.andi %shifted, %mask : i32
    %character = arith.addi %digit, %letter : i32
    %unused = llvm.call @putchar(%character) : (i32) -> i32
  }}
  %newline = arith.constant 10 : i32
  %unused = llvm.call @putchar(%newline) : (i32) -> i32
  return
}}
func.func @bump(%memory: {MEMORY}) -> i32 {{
  %slot = arith.constant 0 : index
  %step = arith.constant 12345 : i32
  %old = memref.load %memory[%slot] : {MEMORY}
  %new = arith.addi %old, %step : i32
  memref.store %new, %memory[%slot] : {MEMORY}
  return %old : i32
}}
"""


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()

    def name(self):
        return f"%v{next(self.numbers)}"

    def pick(self, values):
        return self.random.choice(values[-3:] if self.random.random() < 0.7 else values)

    def slot(self):
        return f"%memory[%slot{self.random.randrange(2)}] : {MEMORY}"

    def region(self, values, seen, depth):
        lines, total = self.statements(list(values), list(seen), depth + 1)
        return "\n".join(["{", *lines, f"scf.yield {total} : i32", "}"])

    def expression(self, values, seen, depth):
        kinds = "repeat arithmetic constant load call choice if for branch".split()
        weights = [8 if seen else 0, 6, 1, 4, 1, 1] + [1 if depth < 2 else 0] * 3
        kind = self.random.choices(kinds, weights)[0]
        if kind == "repeat":
            return self.random.choice(seen[-6:])
        if kind == "arithmetic":
            op = self.random.choice(["addi", "subi", "muli", "xori", "maxsi"])
            return f"arith.{op} {self.pick(values)}, {self.pick(values)} : i32"
        if kind == "constant":
            return f"arith.constant {self.random.randrange(4)} : i32"
        if kind == "load":
            return f"memref.load {self.slot()}"
        if kind == "call":
            return BUMP_CALL
        condition = self.random.choice(["%yes", "%no"])
        if kind == "choice":
            then, otherwise = (f"{{ scf.yield {self.pick(values)} : i32 }}" for _ in range(2))
            return f"scf.if {condition} -> i32 {then} else {otherwise}"
        if kind == "if":
            then, otherwise = (self.region(values, seen, depth) for _ in range(2))
            return f"scf.if {condition} -> i32 {then} else {otherwise}"
        if kind == "for":
            carried = self.name()
            head = f"scf.for {self.name()} = %slot0 to %slot3 step %slot1"
            body = self.region([*values, carried], seen, depth)
            return f"{head} iter_args({carried} = {self.pick(values)}) -> i32 {body}"
        return self.diamond(condition, list(values), list(seen), depth + 1)

    def diamond(self, condition, values, seen, depth):
        entry, _ = self.statements(values, seen, depth)
        blocks = []
        for label in ("left", "right"):
            lines, total = self.statements(list(values), list(seen), depth)
            blocks.append([f"^{label}:", *lines, f"cf.br ^join({total} : i32)"])
        joined = self.name()
        lines, total = self.statements([*values, joined], seen, depth)
        blocks.append([f"^join({joined}: i32):", *lines, f"scf.yield {total} : i32"])
        self.random.shuffle(blocks)
        head = ["scf.execute_region -> i32 {", *entry, f"cf.cond_br {condition}, ^left, ^right"]
        return "\n".join([*head, *itertools.chain(*blocks), "}"])

    def statements(self, values, seen, depth):
        """Returns some lines, and a value that depends on most of what they compute."""
        lines, total = [], values[-1]
        for _ in range(self.random.randint(1, 3) if depth else 16):
            if self.random.random() < 0.15:
                lines.append(f"memref.store {self.pick(values)}, {self.slot()}")
                continue
            text, value = self.expression(values, seen, depth), self.name()
            lines.append(f"{value} = {text}")
            seen.append(text)
            values.append(value)
            if self.random.random() < 0.9:
                scaled, previous, total = self.name(), total, self.name()
                lines.append(f"{scaled} = arith.muli {previous}, %prime : i32")
                lines.append(f"{total} = arith.addi {scaled}, {value} : i32")
        return lines, total

    def function(self, name):
        lines, total = self.statements(["%x", "%y"], [], 0)
        return "\n".join([
            f"func.func @{name}(%x: i32, %y: i32, %yes: i1, %no: i1) -> i32 {{",
            "%prime = arith.constant 31 : i32",
            f"%memory = memref.alloca() : {MEMORY}",
            *(f"%slot{i} = arith.constant {i} : index" for i in range(4)),
            f"memref.store %x, %memory[%slot0] : {MEMORY}",
            f"memref.store %y, %memory[%slot1] : {MEMORY}",
            *lines,
            f"return {total} : i32",
            "}",
        ])


def program(seed, count):
    """Returns a module whose main function prints one line for each of `count` functions."""
    generator = Generator(seed)
    main = [
        "func.func @main() -> i32 {",
        "%zero = arith.constant 0 : i32",
        "%x = arith.constant 1234567 : i32",
        "%y = arith.constant -7654321 : i32",
        "%yes = arith.constant true",
        "%no = arith.constant false",
    ]
    for i in range(count):
        main.append(f"%r{i} = call @f{i}(%x, %y, %yes, %no) : (i32, i32, i1, i1) -> i32")
        main.append(f"call @print(%r{i}) : (i32) -> ()")
    functions = [generator.function(f"f{i}") for i in range(count)]
    return "\n".join([PRELUDE, *functions, *main, "return %zero : i32", "}"])
