import pytest

from dupcrawl.errors import ArgumentError
from tests.support.jobs import START, joined


def test_a_file_that_is_no_export_is_refused_before_anything_is_written(out, tmp_path):
    (tmp_path / "list.txt").write_text(START)
    with pytest.raises(ArgumentError, match="no clicks"):
        joined(out=out, traffic=tmp_path / "list.txt")
    assert not out.exists()
