import sys

import pytest

from dupcrawl.analysis.similarity.executor import DaskExecutor
from dupcrawl.errors import AuditError


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(AuditError, match="dask extra"):
        DaskExecutor("tcp://127.0.0.1:9")
