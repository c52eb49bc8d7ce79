"""A duplicate-content auditor for websites. These three functions work without Scrapy."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["extract_text", "normalize", "similarity"]

if TYPE_CHECKING:
    from dupcrawl.content.extraction import extract_text
    from dupcrawl.content.normalization import normalize
    from dupcrawl.content.shingles import similarity
else:
    _MODULES = {"extract_text": "extraction", "normalize": "normalization", "similarity": "shingles"}

    def __getattr__(name):
        """Imports on first use, so that the command can answer a Ctrl-C before its slow imports begin."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"dupcrawl.content.{_MODULES[name]}"), name)
