"""Writing an extension into the assignment file, with its comments and layout kept."""

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from grader.course.assignment import MOST_BYTES
from grader.errors import InputError
from grader.files import read_text, write
from grader.times import read_time


def grant_extension(source: Path, student: str, until: str) -> None:
    try:
        read_time(until)
        document = tomlkit.parse(read_text(source, MOST_BYTES))
    except (ValueError, TOMLKitError) as error:
        raise InputError(f"{source}: cannot take the extension: {error}") from error
    late = document[_spelt(document, "late")]
    assert isinstance(late, dict)
    extensions = late.setdefault(_spelt(late, "extensions"), {})
    extensions[_spelt(extensions, student)] = until
    write(source, tomlkit.dumps(document))


def _spelt(table: Any, key: str) -> str:
    """As the file has it, since its keys ignore letter case."""
    return next((each for each in table if each.strip().casefold() == key.casefold()), key)
