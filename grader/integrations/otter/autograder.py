"""An Otter autograder zip: its settings, tests and support files."""

import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from grader.errors import InputError
from grader.files import decode

CONFIG = "otter_config.json"
MOST_BYTES = 500_000_000  # Unpacked.
MOST_FILES = 10_000


class Config(Struct):
    """The settings that bear on scores or feedback. The others are about PDFs, logs and Gradescope's pages."""

    assignment_name: str | None = None
    seed: int | None = None
    seed_variable: str | None = None
    points_possible: Annotated[float, Meta(ge=0)] | None = None
    score_threshold: float | None = None
    show_hidden: bool = False
    lang: str = "python"
    plugins: list[Any] = []
    grade_from_log: bool = False


@dataclass(frozen=True)
class Autograder:
    path: Path
    config: Config
    files: dict[str, bytes]  # Support files and tests, by their paths in the notebook's folder.

    @classmethod
    def open(cls, path: Path) -> "Autograder":
        contents = _unpacked(path)
        if CONFIG not in contents and not any(name.startswith("tests/") for name in contents):
            raise InputError(
                f"{path}: not an Otter autograder: it has no {CONFIG} and no tests/ at its top. "
                "Name the zip from `otter assign` or `otter generate`, or the folder from `covary generate`."
            )
        try:
            config = msgspec.json.decode(decode(contents.get(CONFIG, b"{}")) or "", type=Config)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, {CONFIG}: {error}.") from error
        support = {name.removeprefix("files/"): data for name, data in contents.items() if name.startswith("files/")}
        tests = {name: data for name, data in contents.items() if name.startswith("tests/")}
        autograder = cls(path, config, without_tests(support) | tests)
        autograder._refuse_unsupported()
        return autograder

    @property
    def name(self) -> str:
        """Without the time that `otter assign` puts in the zip's name, so that a rebuilt zip regrades."""
        return self.config.assignment_name or re.sub(r"(?:-autograder)?_\d{4}_\d\d_\d\dT[\d_]+$", "", self.path.stem)

    @property
    def tests(self) -> list[str]:
        """As Otter spells and orders them."""
        return sorted(f"./{name}" for name in self.files if re.fullmatch(r"tests/[^./][^/]*\.py", name))

    def _refuse_unsupported(self) -> None:
        config = self.config
        features = {
            f"the language {config.lang.upper()} (lang)": config.lang != "python",
            "plugins": config.plugins,
            "grading from the log (grade_from_log)": config.grade_from_log,
        }
        if used := [feature for feature, is_used in features.items() if is_used]:
            raise InputError(
                f"{self.path}: uses {' and '.join(used)}, which Covary cannot honour. Grade it with Otter."
            )
        if not self.tests:
            raise InputError(f"{self.path}: has no tests/*.py.")
        for name in self.files:
            if name.endswith(".ipynb") and "/" not in name:
                raise InputError(f"{self.path}: files/{name} is a notebook, which Otter would take for a submission.")


def without_tests(files: dict[str, bytes]) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if name.partition("/")[0].casefold() != "tests"}


def _unpacked(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [info for info in archive.infolist() if not info.is_dir()]
            if len(members) > MOST_FILES or sum(info.file_size for info in members) > MOST_BYTES:
                raise InputError(f"{path}: holds more than {MOST_FILES:,} files or {MOST_BYTES / 1e6:g} MB.")
            contents = {info.filename.replace("\\", "/"): archive.read(info) for info in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{path}: neither a folder from `covary generate` nor a readable Otter autograder zip ({error})."
        ) from error
    for name in contents:
        if any(part in ("", "..") or part[1:2] == ":" for part in name.split("/")):
            raise InputError(f"{path}: the path {name!r} leaves the zip.")
    return contents
