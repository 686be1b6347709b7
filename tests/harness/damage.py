"""What becomes of a data folder's databases on a bad day."""

import sqlite3
from contextlib import closing
from pathlib import Path


def execute(file: Path, sql: str, *values: object) -> list[tuple]:
    with closing(sqlite3.connect(file, isolation_level=None, timeout=60)) as db:
        return db.execute(sql, values).fetchall()


def overwrite_table(file: Path, table: str) -> None:
    """Spoils the table's first page, so that the file still opens."""
    sql = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?"
    [(page, size)] = execute(file, sql, table)
    with file.open("r+b") as raw:
        raw.seek((page - 1) * size)
        raw.write(b"\xee" * size)
