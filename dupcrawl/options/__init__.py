"""What a user can set, and the files that options name."""
