"""A set of 64-bit hashes that grows with what it holds, at about five bytes each, and is seldom wrong."""

import mmap

_FIRST_WORDS = 1 << 20
_GROWTH = 4
_HASHES_PER_WORD = 3  # in a full layer, which then takes one new hash in 400 for known
_PAIR_BITS = 12
_PAIR_MASK = (1 << _PAIR_BITS) - 1
_BIT_PAIRS = [1 << first | 1 << second for first in range(64) for second in range(64)]


class BloomFilter:
    """A hash sets four bits of one word, so that it costs one lookup a layer. A full layer gets a larger one on top."""

    def __init__(self, first_words: int = _FIRST_WORDS) -> None:
        self._layers: list[memoryview] = []
        self._room = 0
        self._add_layer(first_words)

    def __contains__(self, hashed: int) -> bool:
        return self._holds(*_place_and_bits(hashed))

    def add(self, hashed: int) -> bool:
        """Remember a hash, and tell whether it was new."""
        place, bits = _place_and_bits(hashed)
        if self._holds(place, bits):
            return False
        if not self._room:
            self._add_layer(_GROWTH * len(self._layers[-1]))
        top = self._layers[-1]
        top[place % len(top)] |= bits
        self._room -= 1
        return True

    def _holds(self, place: int, bits: int) -> bool:
        for layer in self._layers:  # noqa: SIM110 - twice as fast as `any`
            if layer[place % len(layer)] & bits == bits:
                return True
        return False

    def _add_layer(self, words: int) -> None:
        # Mapped memory is zero, and takes no room until it is written to.
        self._layers.append(memoryview(mmap.mmap(-1, 8 * words)).cast("Q"))
        self._room = _HASHES_PER_WORD * words


def _place_and_bits(hashed: int) -> tuple[int, int]:
    bits = _BIT_PAIRS[hashed & _PAIR_MASK] | _BIT_PAIRS[hashed >> _PAIR_BITS & _PAIR_MASK]
    return hashed >> 2 * _PAIR_BITS, bits
