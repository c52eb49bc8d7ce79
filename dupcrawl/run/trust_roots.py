"""The certificate authorities that https is checked against."""

import os
import ssl
from typing import NamedTuple

import certifi


class TrustRoots(NamedTuple):
    file: str
    folder: str | None  # where Linux keeps a company's own authority


def default_trust_roots() -> TrustRoots | None:
    """certifi's, as OpenSSL finds none on Windows and macOS. None if `SSL_CERT_FILE` names others, which it reads."""
    if "SSL_CERT_FILE" in os.environ:
        return None
    return TrustRoots(certifi.where(), os.environ.get("SSL_CERT_DIR") or ssl.get_default_verify_paths().capath)
