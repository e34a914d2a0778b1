"""Where Covary's own files are, and the way from one folder to another."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the bank inside the package; a checkout has it alongside.
BUILTIN = PACKAGE / "builtin" if (PACKAGE / "builtin").is_dir() else PACKAGE.parent
CODE_FOLDERS = ("exercises", "solutions")


def path_from(folder: Path, file: Path) -> str:
    """To be stored, and joined to `folder` again after both have moved."""
    file = file.parent.resolve() / file.name
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # Another drive, on Windows.
        return file.as_posix()
