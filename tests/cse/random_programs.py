"""Random functions of arithmetic, memory, branches, loops and graph regions, rich in repeats."""

import itertools
import random
import re
from dataclasses import dataclass, replace

BUFFER = "memref<3xi32>"
VIEW = "memref<?xi32, strided<[?], offset: ?>>"
BUFFERS = ["%buffer0", "%buffer1"]
CONDITIONS = ["%yes", "%no"]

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
func.func @bump(%memory: {VIEW}) -> i32 {{
  %slot = arith.constant 0 : index
  %step = arith.constant 12345 : i32
  %old = memref.load %memory[%slot] : {VIEW}
  %new = arith.addi %old, %step : i32
  memref.store %new, %memory[%slot] : {VIEW}
  return %old : i32
}}
"""


@dataclass
class Scope:
    """What the next statement may use."""

    values: list[str]
    views: list[str]
    seen: list[str]  # Expressions to repeat.
    depth: int = 0
    output: str = ""  # That of the enclosing graph, if any. Nothing else in a graph is stored.

    def fork(self, *values: str, deeper: int = 0) -> "Scope":
        return Scope(
            [*self.values, *values], [*self.views], [*self.seen], self.depth + deeper, self.output
        )


class Generator:
    def __init__(self, seed: int, shuffles: bool) -> None:
        self.random = random.Random(seed)
        self.shuffles = shuffles
        self.numbers = itertools.count()
        self.origins: dict[str, str] = {}  # The expression that each value is, or repeats.

    def name(self) -> str:
        return f"%v{next(self.numbers)}"

    def pick(self, values: list[str]) -> str:
        return self.random.choice(values[-3:] if self.random.random() < 0.7 else values)

    def slot(self, scope: Scope) -> str:
        """Favours one element, so that accesses often meet."""
        memory = self.random.choice([BUFFERS[0], *BUFFERS, *scope.views[-2:]])
        kind = BUFFER if memory in BUFFERS else VIEW
        return f"{memory}[%slot{self.random.choice([0, 0, 0, 1])}] : {kind}"

    def view(self, scope: Scope) -> str:
        buffer, offset = self.random.choice(BUFFERS), f"%slot{self.random.randrange(2)}"
        either = f"{self.pick(scope.views)}, {self.pick(scope.views)}"
        return self.random.choice([
            f"memref.cast {buffer} : {BUFFER} to {VIEW}",
            f"memref.subview {buffer}[{offset}] [%slot2] [%slot1] : {BUFFER} to {VIEW}",
            f"arith.select {self.random.choice(CONDITIONS)}, {either} : {VIEW}",
        ])

    def dead_ops(self) -> list[str]:
        """Returns ops that write only memory which nothing live reads."""
        copy = self.name()
        clone = f"{copy} = bufferization.clone %blank : memref<i32> to memref<i32>"
        return self.random.choice([
            [clone],
            [clone, f"{self.name()} = memref.load {copy}[] : memref<i32>"],
            [f"{copy} = memref.alloc() : memref<i32>"],
        ])

    def repeat(self, text: str, scope: Scope) -> str:
        """Swaps operands for their repeats, so that one merge has to wait for another."""
        def twin(match: re.Match[str]) -> str:
            if match[0] not in scope.values or match[0] not in self.origins:
                return match[0]
            origin = self.origins[match[0]]
            return self.random.choice([v for v in scope.values if self.origins.get(v) == origin])

        return re.sub(r"%v\d+", twin, text)

    def region(self, scope: Scope, *arguments: str) -> str:
        lines, total = self.statements(scope.fork(*arguments, deeper=1))
        if arguments:
            lines += self.store(scope, 0.7, total)
        return "\n".join(["{", *lines, f"scf.yield {total} : i32", "}"])

    def expression(self, scope: Scope) -> str:
        nest, write = scope.depth < 2, not scope.output
        weights = {
            "arithmetic": 5, "constant": 1, "load": 5, "call": write, "choice": 1,
            "shuffle": 3 * self.shuffles, "feedback": not write,
            "if": nest, "for": 1.5 * nest, "diamond": 0.5 * nest, "cycle": nest,
            "graph": 0.5 * (nest and write),
        }
        kind = self.random.choices(list(weights), list(weights.values()))[0]
        first, second = self.pick(scope.values), self.pick(scope.values)
        condition = self.random.choice(CONDITIONS)
        if kind == "arithmetic":
            op = self.random.choice(["addi", "subi", "muli", "xori", "maxsi"])
            return f"arith.{op} {first}, {second} : i32"
        if kind == "constant":
            return f"arith.constant {self.random.randrange(4)} : i32"
        if kind == "load":
            return f"memref.load {self.slot(scope)}"
        if kind == "call":
            return f"func.call @bump({self.pick(scope.views)}) : ({VIEW}) -> i32"
        if kind == "shuffle":
            return f"gpu.shuffle xor {first}, %prime, %width : i32"
        if kind == "feedback":
            return f"builtin.unrealized_conversion_cast {first}, {scope.output} : i32, i32 to i32"
        if kind == "choice":
            then, otherwise = (f"{{ scf.yield {value} : i32 }}" for value in (first, second))
            return f"scf.if {condition} -> i32 {then} else {otherwise}"
        if kind == "if":
            return f"scf.if {condition} -> i32 {self.region(scope)} else {self.region(scope)}"
        if kind == "for":
            carried, trips = self.name(), self.random.choice([0, 3, 3, 3])
            head = f"scf.for {self.name()} = %slot0 to %slot{trips} step %slot1"
            return f"{head} iter_args({carried} = {first}) -> i32 {self.region(scope, carried)}"
        make_blocks = {"diamond": self.diamond, "cycle": self.cycle, "graph": self.graph}[kind]
        entry, *blocks = make_blocks(scope.fork(deeper=1))
        self.random.shuffle(blocks)
        return "\n".join(["scf.execute_region -> i32 {", *entry, *itertools.chain(*blocks), "}"])

    def diamond(self, scope: Scope) -> list[list[str]]:
        lines, _ = self.statements(scope)
        blocks = [[*lines, f"cf.cond_br {self.random.choice(CONDITIONS)}, ^left, ^right"]]
        for label in ("left", "right"):
            lines, total = self.statements(scope.fork())
            blocks.append([f"^{label}:", *lines, f"cf.br ^join({total} : i32)"])
        joined = self.name()
        lines, total = self.statements(scope.fork(joined))
        return [*blocks, [f"^join({joined}: i32):", *lines, f"scf.yield {total} : i32"]]

    def cycle(self, scope: Scope) -> list[list[str]]:
        """Returns the blocks of a loop, maybe irreducible, that updates what its header loads."""
        count, carried, again, passed, following = (self.name() for _ in range(5))
        head = f"^head{next(self.numbers)}"
        irreducible = self.random.random() < 0.3

        slot = self.slot(scope)
        entry, total = self.statements(scope)
        entry += self.add_load(total, slot, scope)
        start = f"(%slot0, {scope.values[-1]} : index, i32)"
        if irreducible:
            condition = self.random.choice(CONDITIONS)
            entry.append(f"cf.cond_br {condition}, {head}{start}, ^body{start}")
        else:
            entry.append(f"cf.br {head}{start}")

        in_head = scope.fork()
        load = self.add_load(carried, slot, in_head)
        lines, total = self.statements(in_head)
        header = [
            f"{head}({count}: index, {carried}: i32):",
            *load,
            *lines,
            f"{again} = arith.cmpi ult, {count}, %slot2 : index",
            f"cf.cond_br {again}, ^body({count}, {total} : index, i32), ^exit",
        ]
        lines, total = self.statements(in_head.fork(total))
        end = ["^exit:", *lines, f"scf.yield {total} : i32"]

        count = self.name()
        lines, total = self.statements((scope if irreducible else in_head).fork(passed))
        body = [
            f"^body({count}: index, {passed}: i32):",
            *lines,
            *self.store(scope, 0.7, total, slot),
            f"{following} = arith.addi {count}, %slot1 : index",
            f"cf.br {head}({following}, {total} : index, i32)",
        ]
        return [entry, header, body, end]

    def graph(self, scope: Scope) -> list[list[str]]:
        """Returns a block with a graph region, whose ops stand in any order."""
        output, result = self.name(), self.name()
        seen = [text for text in scope.seen if not re.search(r"memref\.store|func\.call", text)]
        ops, total = self.statements(replace(scope, seen=seen, output=output), 8)
        ops.append(f"{output} = arith.xori {total}, %prime : i32")
        ops.append(f"memref.store {output}, %port[] : memref<i32>")
        self.random.shuffle(ops)
        return [[
            "test.graph_region {", *ops, '"test.return"() : () -> ()', "}",
            f"{result} = memref.load %port[] : memref<i32>",
            f"scf.yield {result} : i32",
        ]]

    def define(self, text: str, scope: Scope) -> str:
        value = self.name()
        scope.values.append(value)
        valid = f", {self.name()}" if text.startswith("gpu.shuffle") else ""
        return f"{value}{valid} = {text}"

    def add_load(self, value: str, slot: str, scope: Scope) -> list[str]:
        load = self.define(f"memref.load {slot}", scope)
        return [load, self.define(f"arith.addi {value}, {scope.values[-1]} : i32", scope)]

    def store(self, scope: Scope, chance: float, value: str = "", slot: str = "") -> list[str]:
        """Returns a store, with the given chance, or nothing."""
        if scope.output or self.random.random() >= chance:
            return []
        return [f"memref.store {value or self.pick(scope.values)}, {slot or self.slot(scope)}"]

    def reload(self, scope: Scope) -> list[str]:
        """Returns two equal loads around a store or dead ops, and their sum."""
        slot = self.slot(scope)
        ops = [self.define(f"memref.load {slot}", scope)]
        ops += self.store(scope, 0.6) or self.dead_ops()
        return ops + self.add_load(scope.values[-1], slot, scope)

    def late_use(self, scope: Scope) -> list[str]:
        """Returns an op whose only use is in a branch, so that it may be sunk."""
        private, slot = scope.fork(), self.slot(scope)
        text = f"memref.load {slot}" if self.random.random() < 0.4 else self.expression(private)
        ops = [self.define(text, private), *self.store(scope, 0.7, slot=slot)]
        then, otherwise = (f"{{ scf.yield {s.values[-1]} : i32 }}" for s in (private, scope))
        return [*ops, self.define(f"scf.if %yes -> i32 {then} else {otherwise}", scope)]

    def new_or_repeated(self, scope: Scope) -> list[str]:
        if scope.seen and self.random.random() < 0.45:
            origin = self.random.choice(scope.seen[-6:])
            op = self.define(self.repeat(origin, scope), scope)
        else:
            origin = self.expression(scope)
            op = self.define(origin, scope)
        if origin.count("\n") < 25:  # Longer repeats would take most of the time.
            scope.seen.append(origin)
        self.origins[scope.values[-1]] = origin
        return [op]

    def statements(self, scope: Scope, count: int = 0) -> tuple[list[str], str]:
        """Returns some ops, and a value that depends on most of what they compute."""
        ops, total = [], scope.values[-1]
        for _ in range(count or self.random.randint(1, 3)):
            if self.random.random() < 0.1:
                view = self.name()
                ops.append(f"{view} = {self.view(scope)}")
                scope.views.append(view)
            makers = [self.new_or_repeated, self.reload, self.late_use]
            ops += self.random.choices(makers, [7, 1.5, 1])[0](scope)
            if self.random.random() < 0.9:
                scaled, previous, total = self.name(), total, self.name()
                ops.append(f"{scaled} = arith.muli {previous}, %prime : i32")
                ops.append(f"{total} = arith.addi {scaled}, {scope.values[-1]} : i32")
            ops += self.store(scope, 0.25)
        return ops, total

    def function(self, name: str) -> str:
        ops, total = self.statements(Scope(["%x", "%y"], ["%view"], []), 10)
        initial = zip(itertools.product(BUFFERS, range(3)), "%x %y %prime %y %prime %x".split())
        return "\n".join([
            f"func.func @{name}(%x: i32, %y: i32, %yes: i1, %no: i1) -> i32 {{",
            "%prime = arith.constant 31 : i32",
            "%width = arith.constant 32 : i32",
            *(f"%slot{i} = arith.constant {i} : index" for i in range(4)),
            *(f"{cell} = memref.alloca() : memref<i32>" for cell in ("%port", "%blank")),
            *(f"{buffer} = memref.alloca() : {BUFFER}" for buffer in BUFFERS),
            *(f"memref.store {v}, {buffer}[%slot{i}] : {BUFFER}" for (buffer, i), v in initial),
            f"%view = memref.cast {BUFFERS[0]} : {BUFFER} to {VIEW}",
            *ops,
            f"return {total} : i32",
            "}",
        ])


def program(seed: int, count: int = 20, shuffles: bool = False) -> str:
    """Returns a module whose main function prints one line for each of `count` functions."""
    generator = Generator(seed, shuffles)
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
