"""A data folder's journal, read from outside, and a way to hold a process at one of its states."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from .damage import execute

_ENTRY = "iif(NEW.state ->> 'ended', 'ended', NEW.state ->> 'state')"
_FOR_EVER = "WITH RECURSIVE turn(n) AS (SELECT 1 UNION ALL SELECT n FROM turn) SELECT n FROM turn"


class Journal:
    """States are pending, sending, accepted, ended (accepted, and being read back) and done."""

    def __init__(self, data_dir: Path):
        self._path = data_dir / "nodeyard.db"

    def _query(self, sql: str, *values: object) -> list[tuple]:
        return execute(self._path, sql, *values)

    def last_run(self) -> int:
        return self._query("SELECT coalesce(max(id), 0) FROM runs")[0][0]

    def states(self, run: int) -> dict[int, str]:
        """By step, for those that have an entry."""
        rows = self._query("SELECT step, state FROM journal WHERE run = ? ORDER BY id", run)
        entries = {step: json.loads(entry) for step, entry in rows}
        return {step: "ended" if it.get("ended") else it["state"] for step, it in entries.items()}

    def state(self, run: int) -> str | None:
        """Of a run with one step. None until the run exists."""
        return self.states(run).get(0, "pending") if self.last_run() >= run else None

    def move_held_window(self, start: datetime, end: datetime) -> None:
        """Stands in for the hours that would pass before a held run's window."""
        moved = "json_set(state, '$.window.start', ?, '$.window.end', ?)"
        sql = f"UPDATE journal SET state = {moved} WHERE state ->> 'state' = 'held' RETURNING id"
        assert self._query(sql, start.isoformat(), end.isoformat()), "No run is held"

    def is_being_written(self) -> bool:
        """Whether a write has been under way for longer than one takes."""
        with closing(sqlite3.connect(self._path, timeout=0.04, isolation_level=None)) as db:
            try:
                db.executescript("BEGIN IMMEDIATE; ROLLBACK")
            except sqlite3.OperationalError:
                return True
        return False

    @contextmanager
    def stuck_before(self, state: str) -> Iterator[None]:
        """Writing that state never returns, so a kill cannot come too late."""
        with self._stuck_when(f"{_ENTRY} = '{state}'"):
            yield

    @contextmanager
    def stuck_before_any(self, points: Iterable[tuple[int, str]]) -> Iterator[None]:
        """The same, for states of particular steps."""
        listed = ", ".join(f"'{step} {state}'" for step, state in points)
        with self._stuck_when(f"NEW.step || ' ' || {_ENTRY} IN ({listed})"):
            yield

    @contextmanager
    def _stuck_when(self, condition: str) -> Iterator[None]:
        self._query(f"""
            CREATE TRIGGER stuck BEFORE INSERT ON journal WHEN {condition}
            BEGIN SELECT count(*) FROM ({_FOR_EVER}); END
        """)
        try:
            yield
        finally:
            self._query("DROP TRIGGER stuck")
