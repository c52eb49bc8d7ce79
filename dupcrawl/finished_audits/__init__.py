"""Reads a finished audit for `explain`, `export` and `diff`, and changes nothing in it."""
