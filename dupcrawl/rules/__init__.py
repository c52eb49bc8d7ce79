"""Each finding in one place: its check, severity, name and advice. `judging` asks them all."""
