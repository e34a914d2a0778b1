"""Where Covary's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the bank inside the package; a checkout has it alongside.
BUILTIN = PACKAGE / "builtin" if (PACKAGE / "builtin").is_dir() else PACKAGE.parent
CODE_FOLDERS = ("exercises", "solutions")
