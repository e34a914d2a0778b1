"""The temporary folder of one process that runs notebooks, and what a notebook has put there."""

import inspect
import itertools
import os
import sys
from pathlib import Path

RUN, STOP = b"r", b"s"  # What the grader can tell a warm process.
NO_ROOM_EXIT = 74  # A notebook's exit code when the machine's disk is full.
MOST_THREADS = 64
SMALLEST_FILE = 8192  # What an entry counts as at the least, so that the disk limit also bounds their number.
_scandir = inspect.unwrap(os.scandir)  # Without the redirection of a notebook's paths.


class Workspace:
    def __init__(self, root: str) -> None:
        self.root = Path(root)
        self.settings = self.root / "settings.json"
        self.job = self.root / "job.json"
        self.events = self.root / "events.jsonl"
        self.log = self.root / "log.txt"
        self.scratch = self.root / "notebook"  # The notebook's folder.
        self.caches = self.root / "caches"  # What libraries write as they are imported.

    def is_over(self, most_bytes: int, with_caches: bool = False) -> bool:
        """A notebook can write to the caches on macOS. On Linux it cannot even list them."""
        folders = [str(self.scratch), *([str(self.caches)] if with_caches else [])]
        while folders:
            try:
                for entry in _scandir(folders.pop()):
                    most_bytes -= max(entry.stat(follow_symlinks=False).st_size, SMALLEST_FILE)
                    if most_bytes < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except FileNotFoundError:
                continue
            except OSError:  # Too deep or unreadable: either could hide any amount.
                return True
        return most_bytes < 0

    def remove(self) -> None:
        if self.root.exists():
            empty(self.root)
            self.root.rmdir()


def empty(top: Path) -> None:
    """`shutil.rmtree` fails on very deep or locked folders. This moves each up to the top first."""
    names = (os.path.join(top, f".{os.getpid()}-{number}") for number in itertools.count())
    folders = [str(top)]
    while folders:
        folder = folders.pop()
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                folders.append(next(name for name in names if not os.path.lexists(name)))
                os.rename(entry.path, folders[-1])
            else:
                if sys.platform == "win32":
                    os.chmod(entry.path, 0o600)
                os.unlink(entry.path)
        if folder != str(top):
            os.rmdir(folder)
