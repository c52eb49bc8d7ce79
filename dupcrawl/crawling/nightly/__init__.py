"""Takes over from an earlier audit the pages that have not changed."""
