"""What both drivers share: statements with `?` placeholders, batches, and migrations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from dupcrawl.errors import AuditError
from dupcrawl.version import VERSION

T = TypeVar("T")
Row = Sequence[Any]

_ROWS_PER_STATEMENT = 200
CLOSER = 0  # the worker number that stands for the right to close an audit


class NotAllowedError(AuditError):
    """The database's role lacks a privilege."""


class Database(ABC):
    """A connection that opens on first use, and again in any process that it is sent to."""

    dialect: str

    def __init__(self, address: str) -> None:
        self.address = address
        self._connection: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.address,)

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    @abstractmethod
    def run(self, work: Callable[[], T], writes: bool = True) -> T:
        """Do `work` in one transaction. It may be called again if the connection breaks."""

    @abstractmethod
    def execute(self, statement: str, parameters: Row = ()) -> list[Row]:
        """Run one statement and return its rows. Only inside `run`."""

    @abstractmethod
    def _script(self, statements: str) -> None: ...

    @abstractmethod
    def _has_tables(self) -> bool:
        """Whether dupcrawl has used this store before. Only inside `run`."""

    def _lock_schema(self) -> None:  # noqa: B027
        """A write transaction is lock enough in SQLite."""

    @abstractmethod
    def try_lock(self, audit_id: int, worker: int) -> bool:
        """Take a lock that ends with this process."""

    @abstractmethod
    def unlock(self, audit_id: int, worker: int) -> None: ...

    @abstractmethod
    def lock_holders(self, audit_id: int) -> set[int]:
        """The workers that hold a lock on an audit. Only inside `run`."""

    def row_lock(self, skip_locked: bool = False) -> str:
        """The clause that makes a SELECT lock its rows, where the database needs one."""
        return ""

    def query(self, statement: str, *parameters: Any) -> list[Row]:
        return self.run(lambda: self.execute(statement, parameters), writes=False)

    def insert(self, into: str, rows: Iterable[Row], on_conflict: str = "") -> None:
        """Insert many rows a statement, since each costs a round trip, or a wait for the interpreter lock."""
        for batch in batched(rows, _ROWS_PER_STATEMENT):
            placeholders = ",".join("?" * len(batch[0]))
            values = ",".join([f"({placeholders})"] * len(batch))
            self.execute(f"INSERT INTO {into} VALUES {values} {on_conflict}", list(chain.from_iterable(batch)))

    def format_number(self) -> int:
        """How many of the numbered scripts the store has had."""
        return self.run(self._read_format_number, writes=False)

    def _read_format_number(self) -> int:
        if not self._has_tables():
            return 0
        return self.execute("SELECT max(version) FROM dupcrawl_format")[0][0] or 0

    def is_current(self) -> bool:
        return self.format_number() == len(self._scripts())

    def check_not_newer(self) -> None:
        if (found := self.format_number()) > len(self._scripts()):
            raise AuditError(
                f"This store has a newer format ({found}) than dupcrawl {VERSION} reads; upgrade dupcrawl."
            )

    def migrate(self, up_to: int | None = None) -> None:
        """Apply the numbered scripts that the store has not had yet. A current store is only read."""
        scripts = self._scripts()[:up_to]

        def apply_missing() -> None:
            self._lock_schema()
            self.execute("CREATE TABLE IF NOT EXISTS dupcrawl_format (version INTEGER PRIMARY KEY)")
            applied = self._read_format_number()
            for number, script in enumerate(scripts[applied:], applied + 1):
                self._script(script.read_text("utf-8"))
                self.execute("INSERT INTO dupcrawl_format VALUES (?)", (number,))

        self.check_not_newer()
        found = self.format_number()
        if found == len(scripts):
            return
        try:
            self.run(apply_missing)
        except NotAllowedError as error:
            if not found:
                raise
            raise AuditError(
                f"{error} The tables' format is old; dupcrawl audits --upgrade, run once as their owner, upgrades it."
            ) from None

    def _scripts(self) -> list[Traversable]:
        return sorted(_sql_folder().joinpath(self.dialect).iterdir(), key=lambda script: script.name)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def numbers(keys: Iterable[int]) -> str:
    """A list for `IN`. Written out, as there may be more than a statement takes parameters."""
    listed = ",".join(str(int(key)) for key in keys)
    return f"({listed or 'NULL'})"  # PostgreSQL takes no empty list


def _sql_folder() -> Traversable:
    """Inside the package in a wheel or an egg; beside it in a checkout."""
    packaged = resources.files("dupcrawl").joinpath("sql")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "sql"
