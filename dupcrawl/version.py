"""The version, kept in source because an egg on Scrapyd has no package metadata."""

VERSION = "1.2.0"
