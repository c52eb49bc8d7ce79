"""Files for spreadsheets and web servers."""
