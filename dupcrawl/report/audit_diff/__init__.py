"""What changed between two audits. `findings.py` and `tasks.py` compare; `comment.py` tells a pull request."""
