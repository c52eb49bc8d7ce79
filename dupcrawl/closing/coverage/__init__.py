"""Whether the audit is whole, and everything that was skipped, cut off or bounded."""
