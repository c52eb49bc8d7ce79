"""How a site is laid out: its languages, versions and parameters, and what it answers where nothing links."""
