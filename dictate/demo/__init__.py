"""A short English document, and a synthetic French recording of each of its sentences."""

from pathlib import Path

FOLDER = Path(__file__).parent
