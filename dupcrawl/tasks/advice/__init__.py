"""Every sentence of advice: for copies, for other findings, for a platform, and for a row of `fixes.csv`."""
