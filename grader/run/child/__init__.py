"""The code inside a notebook's process. It may run in a course's own Python, where Covary is not installed."""

from pathlib import Path

BOOT = Path(__file__).resolve().with_name("boot.py")
_PACKAGE = BOOT.parents[2]
# All of Covary that such a process needs. None of it holds an answer.
CODE = [
    _PACKAGE / name
    for name in ("run", "__init__.py", "core/__init__.py", "core/calling.py", "core/givens.py", "core/plain.py")
]
