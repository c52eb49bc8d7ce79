"""Titles and paths that would run as code if an output did not keep them as text."""

HOSTILE_TITLE = "</script><img src=//example.invalid/x onerror=alert(1)>{{7*7}}<!--<script>"
HOSTILE_PATH = "/x'onmouseover='alert(1)/%3Cscript%3E/caf%C3%A9%E2%80%AE"
FORMULAS = {"/sum": "=1+1", "/at": "@SUM(A1)", "/xml": "<r><t>a</t></r>", "/marked": "[x](javascript:y) *a* `b` @me"}
