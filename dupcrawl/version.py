"""The version, kept in source because an egg on Scrapyd has no package metadata."""

VERSION = "2.0.0"
