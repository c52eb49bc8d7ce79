"""From a response's bytes to its tree, its metadata and the URLs that it names."""
