"""What the desk remembers for one marker on this machine."""

import secrets
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.files import read_stored, write

FORMAT = 1


class Chosen(Struct):
    format: int
    # The address stays the same, so that a page which is still open can save its work once the desk is back.
    token: str
    port: int = 0
    shows_names: bool = False
    section: str = ""  # Empty for all.
    share: int = 1  # This marker's number, of so many `shares`.
    shares: int = 1
    platform: str = ""  # Of the last export.


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder, self._file = folder, folder / "preferences.json"
        exists = self._file.exists()
        self.chosen = read_stored(self._file, Chosen, FORMAT) if exists else Chosen(FORMAT, secrets.token_urlsafe(24))

    def save(self) -> None:
        write(self._file, msgspec.json.encode(self.chosen))
