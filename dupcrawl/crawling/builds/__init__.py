"""A staging server or a folder that is audited as the live site. The crawl itself knows only live URLs."""
