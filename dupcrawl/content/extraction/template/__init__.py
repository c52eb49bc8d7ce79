"""How what was learned from the site applies to one page."""
