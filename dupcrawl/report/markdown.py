"""Text from a site in Markdown, where it must stay text."""

import re

from dupcrawl.report.text.terminal import printable

# What Markdown or a tracker would act on: emphasis, links, HTML, entities, maths, mentions, references and emoji.
_MARKUP = re.compile(r"[\\`*\[\]<>~#$@{}]|&#?\w+;|(?<![^\W_])_|_(?![^\W_])|://|www\.|:\w+:")
_LAST_PUNCTUATION = ".,;:"


def as_text(sentence: str) -> str:
    """One line, with each word that holds markup as code, which reads well both as source and rendered."""
    return " ".join(map(_word, sentence.split()))


def _word(word: str) -> str:
    if not _MARKUP.search(word) and word.isprintable():
        return word
    bare = word.rstrip(_LAST_PUNCTUATION)
    return as_code(bare) + word[len(bare) :]


def as_code(text: str) -> str:
    """A code span is fenced by more backticks than stand in a row inside it."""
    text = printable(text)
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}" if longest_run else f"`{text}`"
