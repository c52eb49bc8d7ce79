import pytest


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "list.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save
