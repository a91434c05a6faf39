"""Machine instructions for the batch form that Numba does not find by itself.

`scan_four` does for four hands at once what summing keys does for one, and checks their cards as well. It needs AVX2.
Each hand takes eight bytes of a 32-byte register: seven cards and a filler.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from solutions.showdown.showdown import ANY_FLUSH, DIGITS, RANKS, SUITS

HAS_AVX2 = "+avx2" in cpu_target.target_context.codegen().magic_tuple()[2].split(",")
ANY_BAD = 1 << 4  # The least that `scan_four` returns for a bad hand.

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
BYTES, HALF, LANES = ir.VectorType(I8, 32), ir.VectorType(I8, 16), ir.VectorType(I64, 4)
FILLER = BYTES(([0] * 7 + [0x80]) * 4)  # Looking up an index with its top bit on gives 0.

# Callers leave out an intrinsic's first argument, which Numba's own type hints do not allow for.
instructions: Callable[[Any], Callable[..., Any]] = intrinsic


def byte_tables(keys: list[int]) -> NDArray[np.uint8]:
    """Split the card keys into tables of 16 bytes, which is the size that one instruction can look up."""
    tables = np.zeros((7, 16), np.uint8)
    for rank in RANKS[:-1]:  # Rows 0 to 3: the pattern, three ranks to a byte.
        tables[rank // 3, rank] = DIGITS[rank % 3]
    if 5 * keys[0] & ANY_FLUSH:
        for suit in SUITS:  # Rows 4 and 5: two suit counters to a byte, found by the suit's first card.
            tables[4 + suit // 2, 13 * suit % 16] = 1 << 4 * (suit % 2)
        for rank in RANKS:  # Row 6: a wild card, whose key is the same in every suit, adds to both counters.
            tables[6, rank] = 0x11 if keys[rank] == keys[rank + 13] else 0
    return tables.ravel()


@instructions
def lowest_bit(_typing: Any, bits: Any) -> Any:
    """Return the place of the lowest bit that is on. This one compiles on any processor."""
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.cttz(
        args[0], cgutils.false_bit
    )


@instructions
def scan_four(_typing: Any, cards: Any, start: Any, tables: Any, fields: Any, row: Any) -> Any:
    """Scan 28 cards from `cards[start]` on, and write each hand's low and high field from `fields[row]` on.

    The result has bits 0 to 3 on for the hands that hold a flush, and a higher bit on if any card is bad.
    Without AVX2 it always reports a bad card, which leaves every hand to the caller's ordinary loop.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def address(argument: int, offset: Any, unit: Any) -> Any:
            data = context.make_array(signature.args[argument])(context, builder, args[argument]).data
            return builder.gep(builder.bitcast(data, unit.as_pointer()), [offset])

        if not HAS_AVX2:
            return I64(ANY_BAD)
        hands, bad = _load_hands(builder, address(0, args[1], I8))
        packed, flushes = _sum_keys(builder, hands, address(2, I64(0), I8))
        builder.store(packed, builder.bitcast(address(3, args[4], I64), LANES.as_pointer()), align=1)
        return builder.or_(flushes, builder.mul(bad, I64(ANY_BAD)))

    return types.uint64(cards, types.int64, tables, fields, types.int64), generate


def _load_half(builder: Any, start: Any, offset: int) -> Any:
    return builder.load(builder.bitcast(builder.gep(start, [I64(offset)]), HALF.as_pointer()), align=1)


def _shuffle(builder: Any, first: Any, second: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, len(places))(places))


def _call(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic(name, fnty=ir.FunctionType(returns, [BYTES, BYTES])), args)


def _as_bits(builder: Any, tests: Any) -> Any:
    return builder.zext(builder.bitcast(tests, ir.IntType(tests.type.count)), I64)


def _load_hands(builder: Any, cards: Any) -> tuple[Any, Any]:
    """Return four hands in a register, and a number that is 0 unless a card is out of range or repeated."""
    # The halves overlap, so that nothing past the 28th byte is read.
    first, second = _load_half(builder, cards, 0), _load_half(builder, cards, 12)
    hands, *turned = (
        _shuffle(builder, first, second, [start + (place + turn) % 7 for start in (0, 7, 18, 25) for place in range(8)])
        for turn in range(4)
    )
    bad = builder.icmp_unsigned(">", hands, BYTES([51] * 32))
    for other in turned:  # In a ring of seven, any two cards are at most three places apart.
        bad = builder.or_(bad, builder.icmp_unsigned("==", hands, other))
    return hands, _as_bits(builder, bad)


def _sum_keys(builder: Any, hands: Any, tables: Any) -> tuple[Any, Any]:
    """Return each hand's low and high field, side by side, and a bit for each hand that holds a flush."""

    def look_up(row: int, indexes: Any) -> Any:
        table = _load_half(builder, tables, 16 * row)
        doubled = _shuffle(builder, table, table, list(range(32)))
        return _call(builder, "llvm.x86.avx2.pshuf.b", BYTES, doubled, builder.or_(indexes, FILLER))

    def join(low: Any, high: Any, base: int) -> Any:
        return builder.add(low, builder.mul(high, LANES([base] * 4)))

    def total(values: Any) -> Any:
        return _call(builder, "llvm.x86.avx2.psad.bw", LANES, values, BYTES(None))

    ranks = hands
    for step in 26, 13:  # Too small a card wraps round to a large number, so the lesser of the two is right.
        less = builder.sub(ranks, BYTES([step] * 32))
        ranks = builder.select(builder.icmp_unsigned("<", less, ranks), less, ranks)
    parts = [total(look_up(row, ranks)) for row in range(4)]
    packed = join(join(parts[0], parts[1], DIGITS[3]), join(parts[2], parts[3], DIGITS[3]), 1 << 32)

    suits, wilds = builder.sub(hands, ranks), look_up(6, ranks)
    counters = [total(builder.or_(look_up(row, suits), wilds)) for row in (4, 5)]
    fives = builder.and_(
        builder.add(join(counters[0], counters[1], 1 << 8), LANES([0x3333] * 4)), LANES([0x8888] * 4)
    )  # 5 + 3 reaches 8.
    return packed, _as_bits(builder, builder.icmp_unsigned("!=", fives, LANES(None)))
