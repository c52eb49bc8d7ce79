"""Pages that are judged apart: listings, shells, redirects by script, and missing pages that answer 200."""
