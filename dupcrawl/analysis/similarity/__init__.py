"""Which texts resemble each other, worked out on arrays of shingle hashes."""
