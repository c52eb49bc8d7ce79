"""Language codes: how folders spell them, and which of them search engines accept in hreflang."""

import re
from functools import lru_cache

LANGUAGE_FOLDER = r"[a-z]{2}(?:[-_](?i:hans|hant|latn|cyrl|arab))?(?:[-_](?:[a-zA-Z]{2}|[0-9]{3}))?"
X_DEFAULT = "x-default"
_CODE = re.compile(r"(?P<language>[a-z]{2})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}))?")


@lru_cache(maxsize=4096)
def is_valid_code(code: str) -> bool:
    """Whether a lower-case code is `x-default`, or ISO 639-1 with perhaps a script and an ISO 3166-1 region."""
    parts = _CODE.fullmatch(code)
    if parts is None:
        return code == X_DEFAULT
    import pycountry  # slow to load, and needed only on sites in several languages

    if pycountry.languages.get(alpha_2=parts["language"]) is None:
        return False
    if parts["script"] and pycountry.scripts.get(alpha_4=parts["script"]) is None:
        return False
    return not parts["region"] or pycountry.countries.get(alpha_2=parts["region"]) is not None


@lru_cache(maxsize=4096)
def code_of_folder(name: str) -> str | None:
    """The code that a folder's name may stand for: `pt-br` for pt_BR, `de` for deu, and a country as it is."""
    import pycountry

    code = name.lower().replace("_", "-")
    if len(code) == len("deu"):
        language = pycountry.languages.get(alpha_3=code) or pycountry.languages.get(bibliographic=code)
        return getattr(language, "alpha_2", None)
    first = code.partition("-")[0]
    return code if is_valid_code(first) or pycountry.countries.get(alpha_2=first) else None


def plain_code(declared: str | None) -> str | None:
    """`en-gb` for `en_GB`."""
    return declared.lower().replace("_", "-") if declared else None


def language_of(code: str | None) -> str | None:
    """`en` for `en_GB`."""
    plain = plain_code(code)
    return plain.partition("-")[0] if plain else None
