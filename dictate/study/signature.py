"""Signatures: a line that says which models, settings and data made a figure."""

import hashlib
from importlib import metadata
from pathlib import Path

import msgspec


def sign(**parts: object) -> str:
    """`key:value|...` for the parts that are not None, then this program's version."""
    parts["version"] = metadata.version("dictate")
    return "|".join(f"{key}:{value}" for key, value in parts.items() if value is not None)


def normaliser_name(language: str) -> str:
    """The language decides how numbers are spelt. With none, digits stay digits."""
    return f"words-{language or 'neutral'}"


def digest(value: object, length: int = 12) -> str:
    """A fingerprint of anything that can be written as JSON."""
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:length]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
