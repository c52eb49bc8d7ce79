"""From findings to what someone has to change. All advice is worded here."""
