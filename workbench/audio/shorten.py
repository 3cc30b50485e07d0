"""Shorten (Robinson 1994), the lossless compression inside many SPHERE files: versions 1 and 2, 16-bit and µ-law.

The stream is a series of Rice-coded commands. Most hold one channel's block of residuals from a predictor.
"""

import numpy as np

from workbench.audio.decoded import check_size
from workbench.core.arrays import Array, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.kernel import kernel

QUIT, BLOCK_SIZE, BIT_SHIFT, LPC, ZERO, VERBATIM = 4, 5, 6, 7, 8, 9  # 0 to 3 are differences of that order
ULAW_ZERO_LAST, PCM_BIG, PCM_LITTLE, ULAW = 0, 3, 5, 8
LPC_BITS = 5
MAX_SHIFT = 15
MAX_BLOCK = 65535
DAMAGED, FULL = -1, -2


@kernel
def _unsigned(data: Ints, cursor: Ints, bits: int | np.int64) -> int:
    """A count of zeros up to a one, then `bits` low bits. Past the end it is 0, and the cursor shows it."""
    position, end, value = cursor[0], 8 * len(data), 0
    while position < end and not (data[position >> 3] >> (7 - (position & 7))) & 1:
        position += 1
        value += 1
    cursor[0] = position + 1 + bits
    if bits > 32 or cursor[0] > end:
        cursor[0] = end + 1
        return 0
    for n in range(position + 1, position + 1 + bits):
        value = (value << 1) | ((data[n >> 3] >> (7 - (n & 7))) & 1)
    return value & 0xFFFFFFFFFF  # a damaged stream must not overflow into a negative size


@kernel
def _signed(data: Ints, cursor: Ints, bits: int | np.int64) -> int:
    value = _unsigned(data, cursor, bits + 1)
    return ~(value >> 1) if value & 1 else value >> 1


@kernel
def _long(data: Ints, cursor: Ints) -> int:
    return _unsigned(data, cursor, _unsigned(data, cursor, np.int64(2)))


@kernel
def _divide(total: int, count: int, rounded: bool) -> int:
    """As C divides, towards zero."""
    total += count // 2 if rounded else 0
    return total // count if total >= 0 else -(-total // count)


@kernel
def _blocks(data: Ints, cursor: Ints, size: int, new: bool, past: Ints, means: Ints, codes: Ints, out: Ints) -> int:
    """Fill `out`, (length, channels), and return its length, or DAMAGED, or FULL if there is more.

    `past` and `means` hold each channel's last samples and block means; `codes` is empty unless it is µ-law.
    """
    kept, mean_count = past.shape[1], means.shape[1]
    line, weights = np.zeros(kept + MAX_BLOCK, np.int64), np.zeros(kept, np.int64)
    two, three, five = np.int64(2), np.int64(3), np.int64(5)  # as literals, each would compile `_unsigned` anew
    length = channel = shift = 0
    while True:
        command = _unsigned(data, cursor, two)
        if cursor[0] > 8 * len(data) or command > VERBATIM or not 0 < size <= MAX_BLOCK or shift > MAX_SHIFT:
            return DAMAGED
        if command == QUIT:
            return length
        if command == BLOCK_SIZE:
            size = _long(data, cursor)
        elif command == BIT_SHIFT:
            shift = _unsigned(data, cursor, two)
        elif command == VERBATIM:
            for _ in range(min(_unsigned(data, cursor, five), len(data))):
                _unsigned(data, cursor, three + five)
        elif length + size > len(out):
            return FULL
        else:
            bits = 0 if command == ZERO else _unsigned(data, cursor, three)
            offset = 0
            for n in range(mean_count):
                offset += means[channel, n]
            offset = _divide(offset, mean_count, new) >> (shift if new else 0) if mean_count else 0
            order = _unsigned(data, cursor, two) if command == LPC else 0
            if order > kept:
                return DAMAGED
            for n in range(order):
                weights[n] = _signed(data, cursor, five)
            for n in range(kept):
                line[n] = past[channel, n]
            total = 0
            for n in range(kept, kept + size):
                if command == ZERO:
                    line[n] = 0
                    continue
                if command == 1:
                    guess = line[n - 1]
                elif command == 2:
                    guess = 2 * line[n - 1] - line[n - 2]
                elif command == 3:
                    guess = 3 * (line[n - 1] - line[n - 2]) + line[n - 3]
                else:
                    guess = 1 << LPC_BITS if new and order else 0
                    for lag in range(order):
                        guess += weights[lag] * (line[n - 1 - lag] - offset)
                    guess = (guess >> LPC_BITS) + offset
                line[n] = guess + _signed(data, cursor, bits)
                total += line[n]
            for n in range(size):
                value = line[kept + n]
                if not (-128 <= value < 128 if len(codes) else -32768 <= value << shift < 32768):
                    return DAMAGED
                out[length + n, channel] = codes[shift, value + 128] if len(codes) else value << shift
            for n in range(kept):
                past[channel, n] = line[size + n]
            for n in range(mean_count):
                last = n == mean_count - 1
                means[channel, n] = (
                    _divide(total, size, new) << (shift if new else 0) if last else means[channel, n + 1]
                )
            channel = (channel + 1) % out.shape[1]
            length += 0 if channel else size


def _ulaw_codes(kind: int) -> Ints:
    """The µ-law byte for each shift and value.

    Steps double with each segment of 16 levels, so shift s drops every other level left in the lowest s segments.
    """
    codes, levels = np.empty((MAX_SHIFT + 1, 256), np.int16), np.arange(128)
    for shift, row in enumerate(codes):
        levels = levels[(np.arange(len(levels)) % 2 == 0) | (levels >= 16 * shift)]
        padded = np.pad(levels, (0, 128 - len(levels)), constant_values=127)
        row[128:] = 255 - padded
        row[:128] = np.roll(127 - padded[::-1], 1 if kind == ULAW_ZERO_LAST else 0)
    return codes


def unshorten(stream: bytes, channels: int, rate: int, expected_length: int) -> Array:
    """(length, channels) of little-endian 16-bit samples, or of µ-law bytes."""
    if stream[:5] not in (b"ajkg\1", b"ajkg\2"):
        raise WorkbenchError("its samples are not in version 1 or 2 of shorten")
    data, cursor = np.frombuffer(stream, np.uint8).copy(), np.array([40], np.int64)
    kind, count, size, order, mean_count, skipped = (_long(data, cursor) for _ in range(6))
    if kind not in (ULAW_ZERO_LAST, PCM_BIG, PCM_LITTLE, ULAW):
        raise WorkbenchError(f"shorten's sample type {kind} is not supported")
    length = DAMAGED if count != channels or max(count, order, mean_count, skipped) > 1024 else FULL
    for _ in range(skipped if length == FULL else 0):
        _unsigned(data, cursor, 7)
    codes = np.empty((0, 256), np.int16) if kind in (PCM_BIG, PCM_LITTLE) else _ulaw_codes(kind)
    room = expected_length
    while length == FULL:
        check_size(room, channels, rate)
        out = np.empty((room + MAX_BLOCK, channels), np.int16)
        past, means = np.zeros((channels, max(3, order)), np.int64), np.zeros((channels, mean_count), np.int64)
        length = _blocks(data, cursor.copy(), size, stream[4] == 2, past, means, codes, out)
        room = 2 * len(out)
    if length == DAMAGED:
        raise WorkbenchError("its compressed samples are damaged or cut short")
    return out[:length].astype(np.uint8 if len(codes) else "<i2", copy=False)
