"""Where settings, memories, learning and models live."""

import os
from pathlib import Path

import platformdirs

_FOLDERS = platformdirs.PlatformDirs("dictate", appauthor=False)


def settings_file() -> Path:
    return Path(os.environ.get("DICTATE_HOME") or _FOLDERS.user_config_dir) / "settings.toml"


def data_folder(*parts: str) -> Path:
    """A folder for the user's own data, made on demand. It holds clients' texts, so it is private."""
    folder = Path(os.environ.get("DICTATE_HOME") or _FOLDERS.user_data_dir)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def models_folder() -> Path:
    """Converted models. `DICTATE_HOME` does not move them, so that several homes share one copy."""
    return Path(os.environ.get("DICTATE_MODELS") or _FOLDERS.user_cache_path / "models")
