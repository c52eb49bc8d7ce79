"""Readers of option values. Each takes what a user typed, or what a setting or a store holds."""

import re
from collections.abc import Callable
from typing import Any

from dupcrawl.options.input_files import Acceptance, read_acceptances
from dupcrawl.urls import resolve

NEVER = "never"
_HEADER = re.compile(r"([!#$%&'*+.^_`|~0-9A-Za-z-]+):[ \t]*(.*)")


def text(value: Any) -> str:
    return str(value).strip()


def one_line(value: Any) -> str:
    if not text(value).isprintable():
        raise ValueError("one line of text")
    return text(value)


def switch(value: Any) -> bool:
    word = text(value).lower()
    if word not in ("1", "true", "yes", "on", "0", "false", "no", "off"):
        raise ValueError("1 or 0")
    return word in ("1", "true", "yes", "on")


def whole_number(lowest: int, highest: int = 2**31 - 1) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        digits = re.sub(r"[,_ ](?=[0-9]{3}(?![0-9]))", "", text(value))
        if not re.fullmatch("[0-9]{1,10}", digits) or not lowest <= int(digits) <= highest:
            raise ValueError(f"a whole number from {lowest} to {highest:,}")
        return int(digits)

    return read


def _decimal(value: str) -> float:
    return float(value.replace(",", ".")) if re.fullmatch(r"[0-9]*[.,]?[0-9]+", value) else 0.0


def share(value: Any) -> float:
    typed = text(value)
    number = round(_decimal(typed[:-1].strip()) / 100, 12) if typed.endswith("%") else _decimal(typed)
    if not 0 < number <= 1:
        raise ValueError("a share above 0 and up to 1, like 0.7 or 70%")
    return number


def rate(value: Any) -> float:
    if not (number := _decimal(text(value))):
        raise ValueError("a number of requests a second, like 2 or 0.5")
    return number


def severities_and_codes(value: Any) -> str:
    """The words of `fail_on`, parted by commas. Which codes there are is known only further up."""
    words = [str(word).strip().lower() for word in names(value)]
    if not words or not all(re.fullmatch(r"\w+", word) for word in words):
        raise ValueError("never, critical, warning, notice or findings' codes, separated by commas")
    return ",".join(dict.fromkeys(words))


def pattern(value: Any) -> str:
    try:
        re.compile(text(value))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"a regular expression ({error})") from error
    return text(value)


def names(value: Any) -> tuple[str, ...]:
    return tuple(value if isinstance(value, list | tuple) else text(value).replace(",", " ").split())


def typed_urls(value: Any) -> list[str]:
    """Addresses as typed, with `https://` before a bare host."""
    words = value if isinstance(value, list | tuple) else re.split(r"[,;]?\s+|,(?=https?://)", text(value))
    words = [word.strip("\"'<>\u200b\ufeff") for word in words]
    has_scheme = re.compile(r"[a-zA-Z][a-zA-Z0-9+-]*:(?![0-9]+(?:[/?]|$)|[^/]*@)")
    return [word if has_scheme.match(word) else f"https://{word.removeprefix('//')}" for word in words if word]


def start_urls(value: Any) -> tuple[str, ...]:
    urls = [None if url.startswith("https:///") else resolve(url) for url in typed_urls(value)]
    if not urls or None in urls:
        raise ValueError("http(s) URLs or host names, separated by spaces")
    return tuple(dict.fromkeys(filter(None, urls)))


def site_address(value: Any) -> str:
    urls = [None if url.startswith("https:///") else resolve(url) for url in typed_urls(value)]
    if len(urls) != 1 or not urls[0] or "?" in urls[0]:
        raise ValueError("one http(s) address without a query, like https://example.org/")
    return urls[0]


def web_address(value: Any) -> str:
    if not resolve(text(value)):
        raise ValueError("an http(s) URL")
    return text(value)


def proxy_address(value: Any) -> str:
    return web_address(value if "://" in text(value) else f"http://{text(value)}")


def database_url(value: Any) -> str:
    if not text(value).startswith(("postgresql://", "postgres://")):
        raise ValueError("a PostgreSQL URL, like postgresql://user@host/database")
    return text(value)


def credentials(value: Any) -> str:
    if ":" not in str(value):
        raise ValueError("user:password")
    return str(value)


def headers(value: Any) -> tuple[tuple[str, str], ...]:
    if isinstance(value, dict):
        value = "\n".join(f"{name}: {content}" for name, content in value.items())
    matches = [_HEADER.fullmatch(line.strip()) for line in re.split(r"[\r\n]+|\|\|", text(value))]
    if not all(matches):
        raise ValueError("'Name: value', with || or a line break between several")
    return tuple((match[1], match[2]) for match in matches if match)


def function_name(value: Any) -> str:
    name = f"{value.__module__}.{value.__qualname__}" if callable(value) else text(value)
    if not re.fullmatch(r"\w+(?:[.:]\w+)+", name):
        raise ValueError("a function's dotted name, like package.module.function")
    return name


def acceptances(value: Any) -> tuple[Acceptance, ...]:
    if isinstance(value, list | tuple):
        return tuple(Acceptance(*entry) for entry in value)
    return read_acceptances(text(value))


def without_password(url: str) -> str:
    """A URL that is safe to show and store."""
    scheme, _, rest = url.partition("://")
    rest = re.sub(r"(?<=[?&])(?:ssl)?password=[^&]*&?", "", rest).rstrip("?&")
    login, at, place = rest.rpartition("@")
    return f"{scheme}://{login.partition(':')[0]}{at}{place}"


def login_in(url: str) -> str | None:
    """The `user:password` of a URL, still escaped."""
    # Not `urlsplit`, which takes a bracket in the password for a broken IPv6 address.
    authority = re.split("[/?#]", url.partition("//")[2])[0]
    login, at, _ = authority.rpartition("@")
    return (login if ":" in login else f"{login}:") if at else None
