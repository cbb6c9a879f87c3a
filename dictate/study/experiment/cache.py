"""Finished work, kept beside the experiment so that a run resumes and a rerun skips it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from dictate.errors import StorageError

VERSION = 1


class Cache:
    """Values are filed under a digest of everything that they depend on, so none is ever stale."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: str, kind: Any) -> Any:
        """None if it is missing."""
        row = self._database.execute("SELECT value FROM work WHERE key = ?", (key,)).fetchone()
        return row and msgspec.msgpack.decode(row[0], type=kind)

    def __contains__(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM work WHERE key = ?", (key,)).fetchone())

    def put(self, key: str, value: object) -> None:
        self._database.execute(
            "REPLACE INTO work VALUES (?, ?)", (key, msgspec.msgpack.encode(value, enc_hook=float))
        )


@contextmanager
def open_cache(path: Path) -> Iterator[Cache]:
    path.touch(mode=0o600)  # it holds the texts
    database = sqlite3.connect(path, isolation_level=None, timeout=60)
    try:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise StorageError(f"{path} was written by a newer dictate. Upgrade, or delete it.")
        database.executescript(
            f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = {VERSION};
            CREATE TABLE IF NOT EXISTS work (key TEXT PRIMARY KEY, value BLOB NOT NULL)"""
        )
        yield Cache(database)
    except sqlite3.Error as error:
        raise StorageError(
            f"The cache {path} cannot be used ({error}). Delete it, or free some space."
        ) from None
    finally:
        database.close()
