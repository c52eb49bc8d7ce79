"""Crawler traps: parts of a site that make URLs without end."""
