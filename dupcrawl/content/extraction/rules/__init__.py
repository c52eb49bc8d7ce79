"""The rules that tell content from the rest on a single page."""
