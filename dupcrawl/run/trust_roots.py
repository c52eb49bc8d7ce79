"""The certificate authorities that https is checked against."""

import os
import ssl

import certifi


def use_default_trust_roots() -> None:
    """Trust certifi's roots unless `SSL_CERT_FILE` names others. OpenSSL finds none by itself on Windows and macOS."""
    if "SSL_CERT_FILE" in os.environ:
        return
    # Where Linux keeps a company's own authority. Once a file is named, pyOpenSSL no longer looks there unasked.
    system_folder = ssl.get_default_verify_paths().capath
    if system_folder:
        os.environ.setdefault("SSL_CERT_DIR", system_folder)
    os.environ["SSL_CERT_FILE"] = certifi.where()
