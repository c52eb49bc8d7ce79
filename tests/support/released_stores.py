"""Opens the archives in tests/fixtures."""

import re
import subprocess
import tarfile
from pathlib import Path

from tests.fixtures.write_stores import ORIGIN
from tests.support.audits import Audit
from tests.support.programs import require

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORES = FIXTURES / "format_1"


def unpack(name, folder, stores=STORES):
    with tarfile.open(stores / f"{name}.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        archive.extractall(folder)
    return Audit(folder / "audit", ORIGIN)


def restore(dump, db):
    # Older versions of psql do not know these two commands.
    statements = re.sub(r"(?m)^\\(un)?restrict .*", "", dump.read_text("utf-8"))
    command = [require("psql"), "-X", "--set=ON_ERROR_STOP=1", db]
    subprocess.run(command, input=statements.encode(), stdout=subprocess.DEVNULL, check=True)
