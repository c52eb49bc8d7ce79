"""From texts that are alike to clusters of pages: which compete, and which URL is preferred."""
