"""Tells whether an audit's tasks have been carried out, from their URLs alone."""
