"""What the export tells the program in the zip."""

from typing import Literal

from msgspec import Struct

FORMAT = 1
SETTINGS, SHEET, COURSE = "settings.json", "sheet", "course"  # Places in the zip.

Visibility = Literal["after_published", "after_due_date", "visible"]


class Settings(Struct):
    format: int
    visibility: Visibility  # Of scores and verdicts.
    solutions: bool
    container_mb: int = 768
