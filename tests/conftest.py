import pytest
from hypothesis import settings

from tests.support.audits import FAST, crawl
from tests.support.forking import stop_parents
from tests.support.programs import postgres_cluster
from tests.support.shop import Shop
from tests.support.varied_site import varied_audit

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow files first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/end_to_end/"))


def pytest_sessionfinish():
    stop_parents()


@pytest.fixture(scope="session")
def postgres():
    with postgres_cluster() as cluster:
        yield cluster


@pytest.fixture
def db(postgres):
    """The URL of a new, empty PostgreSQL database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_db(request):
    """A value for the `db` argument: None, then a PostgreSQL URL."""
    return request.getfixturevalue("db") if request.param == "postgresql" else None


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture(scope="session")
def shop_and_rows(tmp_path_factory):
    with Shop(300).served() as shop:
        yield shop, crawl(tmp_path_factory.mktemp("unbroken"), FAST, start=shop.origin).text("pages.jsonl")


@pytest.fixture
def shop(shop_and_rows):
    """A served shop of over 400 pages, with the `rows` of an unbroken crawl on SQLite."""
    shop, shop.rows = shop_and_rows
    shop.server.requested.clear()
    return shop


@pytest.fixture
def config(tmp_path):
    def save(text, codec="utf-8"):
        (tmp_path / "project").mkdir(exist_ok=True)
        (path := tmp_path / "project" / "dupcrawl.toml").write_bytes(text.encode(codec))
        return str(path)

    return save


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    return varied_audit(tmp_path_factory.mktemp("varied"))
