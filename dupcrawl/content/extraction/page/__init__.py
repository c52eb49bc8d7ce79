"""A page as lines and boxes, and what their tags, names and places say."""
