"""The stage functions that turn a page into a text. Pipelines and the closing stage run the same ones."""

import pkgutil
import secrets
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from dupcrawl.content.blocks import measure_blocks
from dupcrawl.content.extraction import Extraction, ExtractionHints, check_selector
from dupcrawl.content.learning.sampling import Learned
from dupcrawl.content.shingles import Shingles, shingle
from dupcrawl.content.signatures import SCHEME
from dupcrawl.errors import ArgumentError, describe
from dupcrawl.model import Reading, Text
from dupcrawl.options.table import Options
from dupcrawl.urls import key_of
from dupcrawl.version import VERSION

PageItem = MutableMapping[str, Any]
TEXT = "extracted_content_text"
FINGERPRINT = "exact_content_fingerprint"
SKETCH_FIELDS = ("shingles", "word_count", "minhash")
FUNCTION_OPTIONS = ("extractor", "normalizer", "fingerprinter", "signer")
STAGE_FIELDS = ("extraction", TEXT, FINGERPRINT, *SKETCH_FIELDS)

# A user's function, or anything that it uses, may be edited between runs. Only this process's readings are current.
_THIS_PROCESS = secrets.token_hex(8)

_load: Callable[[str], Callable[..., Any]] = lru_cache(pkgutil.resolve_name)


@dataclass(frozen=True)
class Stages:
    """Functions are held by name, so a chain can be sent to another process."""

    extractor: str
    normalizer: str
    fingerprinter: str
    signer: str
    shingle_size: int
    hints: ExtractionHints
    process: str = _THIS_PROCESS  # a field, so that it goes along to the workers of this process

    @classmethod
    def of(cls, options: Options) -> "Stages":
        """The chain that the options name; a bad selector or function name is an argument error."""
        for name in ("content", "ignore"):
            try:
                if selector := getattr(options, name):
                    check_selector(selector)
            except ValueError:
                raise ArgumentError(f"{name} must be a CSS selector, not {selector!r}.") from None
        functions = {name: getattr(options, name) for name in FUNCTION_OPTIONS}
        for name, function in functions.items():
            try:
                loaded = _load(function)
            except Exception as error:  # importing runs the module
                raise ArgumentError(f"The {name} {function} cannot be imported ({describe(error)}).") from None
            if not callable(loaded):
                raise ArgumentError(f"The {name} {function} is not a function.")
        return cls(
            **functions, shingle_size=options.shingle_size, hints=ExtractionHints(options.content, options.ignore)
        )

    def knowing(self, learned: Learned) -> "Stages":
        return replace(self, hints=replace(self.hints, learned=learned))

    @cached_property
    def recipe(self) -> int:
        """A number for all that shapes a reading. A page that was read with another is read again."""
        functions = self._edition(self.extractor), self._edition(self.normalizer)
        return key_of(repr((self._text_recipe, *functions, self.hints.content, self.hints.ignore)))

    @cached_property
    def _text_recipe(self) -> int:
        functions = self._edition(self.fingerprinter), self._edition(self.signer)
        return xxh3_64_intdigest(repr((VERSION, SCHEME, *functions, self.shingle_size)).encode())

    @property
    def has_built_in_extractor(self) -> bool:
        return _is_built_in(self.extractor)

    def _edition(self, function: str) -> str:
        return function if _is_built_in(function) else f"{function} in {self.process}"

    def remove_boilerplate(self, page: PageItem) -> None:
        found = _load(self.extractor)(page["tree"], page["page_url"], self.hints)
        page["extraction"] = found if isinstance(found, Extraction) else Extraction(found)
        page[TEXT] = page["extraction"].text

    def normalize(self, page: PageItem) -> None:
        page[TEXT] = _load(self.normalizer)(page[TEXT])

    def fingerprint(self, page: PageItem) -> None:
        page[FINGERPRINT] = _load(self.fingerprinter)(page[TEXT]) if page[TEXT] else None

    def sign(self, page: PageItem) -> None:
        page["shingles"], page["word_count"], page["minhash"] = _sketch(page[TEXT], self.shingle_size, self.signer)

    def records(self, page: PageItem) -> tuple[Reading, Text | None]:
        """What is stored of a page that has passed every stage."""
        found = page.get("extraction") or Extraction("")
        text = self._text_record(page) if page[TEXT] else None
        reading = Reading(
            text_id=text.id if text else None,
            recipe=self.recipe,
            layout=found.layout,
            marks=found.marks,
            matched=found.matched,
            is_shell=found.is_shell,
            teasers=found.teasers,
            items=found.items,
            heading=found.heading,
            login_field=found.login_field,
            blocks=measure_blocks(found.text, page[TEXT], _load(self.normalizer)) if text else b"",
        )
        return reading, text

    def signed(self, text: str) -> Text:
        """What is stored of a part of a normalized text."""
        part: PageItem = {TEXT: text}
        self.fingerprint(part)
        self.sign(part)
        return self._text_record(part)

    def _text_record(self, page: PageItem) -> Text:
        return Text(
            id=xxh3_64_intdigest(page[TEXT].encode(), seed=self._text_recipe) - (1 << 63),
            fingerprint=page[FINGERPRINT],
            length=len(page[TEXT]),
            word_count=page["word_count"],
            shingle_count=len(page["shingles"]),
            signature=np.asarray(page["minhash"]).astype("<u4").tobytes(),
            shingles=page["shingles"].astype("<u8", copy=False).tobytes(),
            text=page[TEXT],
        )


def _is_built_in(function: str) -> bool:
    return function.startswith("dupcrawl.")


@lru_cache(maxsize=16)
def _sketch(text: str, shingle_size: int, signer: str) -> tuple[Shingles, int, Any]:
    """Cached, since a text that many URLs share keeps coming back."""
    shingles, word_count = shingle(text, shingle_size)
    return shingles, word_count, _load(signer)(shingles)
