"""A text's running prose."""

import re
import string
from typing import NamedTuple

from dupcrawl.content.blocks import split_blocks
from dupcrawl.content.shingles import has_unspaced_script

_FEWEST_WORDS = 5
_FEWEST_WITHOUT_A_STOP = 20
_LEAST_LETTERS = 0.7  # of a block's characters; tables, codes and program text have fewer
_STOPS = ".!?…。！？।؟"
_HAS_STOP = re.compile(rf"[{_STOPS}][\"'”’»)]?(?: |$)|[。！？]")
_SENTENCE_BREAK = re.compile(rf"[{_STOPS}](?: |(?<=[。！？]))")
_NO_LETTERS = f"{string.digits} {string.punctuation}".encode()
_TITLE_BREAK = re.compile(r" [-|–—·:»]+ ")
_SHORTEST_NAME = 4


class Source(NamedTuple):
    """What is needed to find a stored text's prose."""

    text_id: int
    blocks: bytes
    title: str


def sentences_of(text: str, source: Source) -> list[str]:
    """The sentences of the blocks that read as prose, with the page's own name taken out."""
    is_unspaced = has_unspaced_script(text)
    blocks = [" ".join(pieces) for pieces in split_blocks(text, source.blocks)]
    # Normalizing takes the last full stop away.
    blocks[-1] += "."
    prose = [block for block in blocks if _is_prose(block, is_unspaced)]
    names = _names(blocks[0], prose, source.title)
    sentences = []
    for block in prose:
        for name in names:
            block = block.replace(name, "")
        sentences += [sentence.strip(f" {_STOPS}") for sentence in _SENTENCE_BREAK.split(block)]
    return [sentence for sentence in sentences if sentence]


def _is_prose(block: str, is_unspaced: bool) -> bool:
    spaces = block.count(" ")
    words = spaces + 1
    if is_unspaced and has_unspaced_script(block):
        words = len(block) // 2
    if words < _FEWEST_WORDS or (words < _FEWEST_WITHOUT_A_STOP and not _HAS_STOP.search(block)):
        return False
    letters = block.encode().translate(None, _NO_LETTERS).decode()  # several times faster than on the text itself
    return len(letters) >= _LEAST_LETTERS * (len(block) - spaces)


def _names(first_block: str, prose: list[str], title: str) -> list[str]:
    """The heading and the title's subject, where they have two words or more: one word may be any word."""
    names = {_TITLE_BREAK.split(title.lower())[0]}
    if first_block not in prose[:1]:
        names.add(first_block)
    usable = [name for name in names if len(name) >= _SHORTEST_NAME and (" " in name or has_unspaced_script(name))]
    return sorted(usable, key=lambda name: (-len(name), name))
