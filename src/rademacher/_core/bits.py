"""Booleans packed 64 to a word, lowest bit first, with zeros past the end."""

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]


def pack_across(bits: NDArray[np.bool_]) -> Words:
    """(rows, n) to (rows, words)."""
    packed = np.zeros((len(bits), 8 * -(-bits.shape[1] // 64)), np.uint8)
    packed[:, : -(-bits.shape[1] // 8)] = np.packbits(bits, axis=1, bitorder="little")
    return packed.view(np.int64)


def pack_down(bits: NDArray[np.bool_]) -> Words:
    """(n, columns) to (words, columns)."""
    if bits.flags.f_contiguous:
        return np.ascontiguousarray(pack_across(bits.T).T)
    # np.packbits is ten times slower against the memory order than these whole-row operations.
    n, width = bits.shape
    octets = np.zeros((-(-n // 8), width), np.uint8)
    for bit in range(min(8, n)):
        rows = bits[bit::8].view(np.uint8)
        octets[: len(rows)] |= rows * np.uint8(1 << bit)
    packed = np.zeros((-(-n // 64), width, 8), np.uint8)
    for octet in range(min(8, len(octets))):
        rows = octets[octet::8]
        packed[: len(rows), :, octet] = rows
    return packed.view(np.int64)[:, :, 0]


def count_ones(words: Words) -> NDArray[np.int64]:
    """Set bits in each row."""
    return np.asarray(np.bitwise_count(words.view(np.uint64)).sum(axis=-1, dtype=np.int64))


def unpack_signs(words: Words, n: int) -> NDArray[np.int8]:
    """(rows, words) to (rows, n), with +1 for a set bit and −1 for a clear one."""
    signs = np.unpackbits(words.view(np.uint8), axis=1, count=n, bitorder="little").view(np.int8)
    signs += signs
    signs -= 1
    return signs
