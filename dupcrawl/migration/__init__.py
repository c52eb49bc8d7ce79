"""`dupcrawl migrate`: which new page takes each old one's place, the redirects for that, and whether they work."""
