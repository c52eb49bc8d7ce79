"""One run around a crawl: its options, its output folder, and how it ends."""
