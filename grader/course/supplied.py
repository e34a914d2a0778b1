"""The data files that an assignment supplies at grading, for students who read them from an address or a path."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

from grader.errors import InputError
from grader.files import read_bytes
from grader.names import is_safe_name

MOST_BYTES = 200_000_000  # All together.

Listed = list[str] | dict[str, str]  # The course's files, or each by the address or name that students use.


@dataclass(frozen=True)
class Supplied:
    files: dict[str, bytes] = field(default_factory=dict)  # By their names in the notebook's folder.
    downloads: dict[str, str] = field(default_factory=dict)
    sources: list[Path] = field(default_factory=list)


def read_supplied(listed: Listed, source: Path) -> Supplied:
    """Paths are from the folder of the assignment file, `source`."""
    supplied = Supplied()
    for wanted, path in listed.items() if isinstance(listed, dict) else zip(listed, listed, strict=True):
        file, is_address = source.parent / path.replace("\\", "/"), "://" in wanted
        name = file.name if is_address else wanted.replace("\\", "/").rpartition("/")[2]
        if "://" in path:
            example = unquote(urlsplit(path).path).rpartition("/")[2] or "data.csv"
            raise InputError(f'{source}, files: save a copy of {path}, and write files = {{ "{path}" = "{example}" }}.')
        if not is_safe_name(name) or not file.is_file():
            raise InputError(f"{source}, files: {file if is_safe_name(name) else wanted} is not a file.")
        data = read_bytes(file, MOST_BYTES)
        if supplied.files.setdefault(name, data) != data:
            raise InputError(f"{source}, files: two different files are named {name}.")
        supplied.downloads.update({wanted: name} if is_address else {})
        supplied.sources.append(file)
        if sum(map(len, supplied.files.values())) > MOST_BYTES:
            raise InputError(f"{source}, files: they come to more than the limit of {MOST_BYTES / 1e6:g} MB.")
    return supplied
