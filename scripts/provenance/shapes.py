"""The inputs of the benchmarks. Each function returns a module of about `size` ops."""

import random
from collections.abc import Iterable, Iterator

from . import real_c

ARGUMENTS = "%buffer: memref<?xi32>, %index: index, %x: i32, %y: i32, %flag: i1"


def _function(body: Iterable[str], name: str = "main") -> str:
    return "\n".join([f"func.func @{name}({ARGUMENTS}) {{", *body, "return", "}\n"])


def _keep(value: str) -> str:
    return f"memref.store {value}, %buffer[%index] : memref<?xi32>"


def _mixed_ops(size: int, rng: random.Random) -> Iterator[str]:
    totals, recent = ["%x", "%y"], ["arith.subi %x, %y : i32"]
    for i in range(size // 2):
        total, other = totals[-1], rng.choice(totals[-12:-1])
        kinds = ["repeat", "arithmetic", "constant", "load", "store", "loop"]
        kind = rng.choices(kinds, [25, 45, 11, 12, 5, 2])[0]
        if kind == "store":
            yield _keep(total)
            continue
        text = {
            "repeat": rng.choice(recent[-12:]),
            "arithmetic": f"arith.{rng.choice(['andi', 'muli', 'subi'])} {total}, {other} : i32",
            "constant": f"arith.constant {rng.randrange(100)} : i32",
            "load": "memref.load %buffer[%index] : memref<?xi32>",
            "loop": f"scf.for %i = %index to %index step %index iter_args(%sum = {total}) -> i32 {{"
            "\n%element = memref.load %buffer[%i] : memref<?xi32>"
            "\n%next = arith.addi %sum, %element : i32\nscf.yield %next : i32\n}",
        }[kind]
        recent.append(text)
        yield f"%term{i} = {text}\n%total{i} = arith.xori {total}, %term{i} : i32"
        totals.append(f"%total{i}")
    yield _keep(totals[-1])


def mixed(size: int) -> str:
    """Arithmetic, memory accesses and loops. A quarter of the terms repeat a recent one."""
    return _function(_mixed_ops(size, random.Random(0)))


def small_functions(size: int) -> str:
    rng = random.Random(0)
    return "".join(_function(_mixed_ops(20, rng), f"f{i}") for i in range(size // 20))


def _constants(values: Iterable[int]) -> str:
    return _function(
        f"%k{i} = arith.constant {value} : i32\n{_keep(f'%k{i}')}" for i, value in enumerate(values)
    )


def equal_constants(size: int) -> str:
    """`size` constants, each with a store."""
    return _constants([1] * size)


def distinct_constants(size: int) -> str:
    """`size` constants, each with a store."""
    return _constants(range(size))


def _chain(name: str, length: int, start: str) -> Iterator[str]:
    yield f"%{name}0 = arith.{start} %x, %y : i32"
    for i in range(1, length):
        yield f"%{name}{i} = arith.remui %{name}{i - 1}, %y : i32"


def _sums(pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    return (f"%s{i} = arith.addi {lhs}, {rhs} : i32" for i, (lhs, rhs) in enumerate(pairs))


def ladder(size: int) -> str:
    """Each sum adds the two before it."""
    values = ["%y", "%x", *(f"%s{i}" for i in range(size - 1))]
    return _function(_sums(zip(values[1:], values)))


def _two_chains(size: int, second_start: str) -> str:
    length = size // 3
    sums = _sums((f"%p{i}", f"%q{i}") for i in range(length))
    return _function([*_chain("p", length, "subi"), *_chain("q", length, second_start), *sums])


def twin_chains(size: int) -> str:
    """Sums of the links of two equal chains."""
    return _two_chains(size, "subi")


def late_difference(size: int) -> str:
    """Sums of the links of two chains that differ only at their start."""
    return _two_chains(size, "divsi")


def random_links(size: int) -> str:
    """Sums of each link of a chain and a random other."""
    length, rng = size // 2, random.Random(0)
    sums = _sums((f"%p{i}", f"%p{rng.randrange(length)}") for i in range(length))
    return _function([*_chain("p", length, "subi"), *sums])


def stb(_size: int) -> str:
    """Real C, which has the size that it has."""
    return real_c.import_c(real_c.source_of(*real_c.LIBRARIES))
