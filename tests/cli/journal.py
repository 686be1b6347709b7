"""A data folder's journal, read from outside, and a way to hold a process at one of its states."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_ENTRY = "iif(NEW.state ->> 'ended', 'ended', NEW.state ->> 'state')"
_FOR_EVER = "WITH RECURSIVE turn(n) AS (SELECT 1 UNION ALL SELECT n FROM turn) SELECT n FROM turn"


class Journal:
    """States are pending, sending, accepted, ended (accepted, and being read back) and done."""

    def __init__(self, data_dir: Path):
        self._path = data_dir / "nodeyard.db"

    def _query(self, sql: str, *values: object) -> list[tuple]:
        with closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as db:
            return db.execute(sql, values).fetchall()

    def last_run(self) -> int:
        return self._query("SELECT coalesce(max(id), 0) FROM runs")[0][0]

    def state(self, run: int) -> str | None:
        """Of a run with one step. None until the run exists."""
        if self.last_run() < run:
            return None
        rows = self._query("SELECT state FROM journal WHERE run = ? ORDER BY id", run)
        entry = json.loads(rows[-1][0]) if rows else {"state": "pending"}
        return "ended" if entry.get("ended") else entry["state"]

    @contextmanager
    def stuck_before(self, state: str) -> Iterator[None]:
        """Writing that state never returns, so a kill cannot come too late."""
        self._query(f"""
            CREATE TRIGGER stuck BEFORE INSERT ON journal WHEN {_ENTRY} = '{state}'
            BEGIN SELECT count(*) FROM ({_FOR_EVER}); END
        """)
        try:
            yield
        finally:
            self._query("DROP TRIGGER stuck")
