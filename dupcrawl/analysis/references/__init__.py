"""How URLs name each other: canonicals, hreflang and links."""
