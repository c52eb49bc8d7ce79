"""One small function a finding, with its severity, its message and what it rests on. `judging` asks them all."""
