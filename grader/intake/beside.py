"""The files that a notebook finds beside it when it runs."""

from collections.abc import Sequence

from grader.intake.entries import Entry
from grader.intake.items import Item, is_notebook
from grader.names import is_safe_name

MOST_FILES = 200
MOST_FILE_BYTES = 50_000_000  # All together.


def files_beside(notebook: Item, items: Sequence[Item]) -> tuple[dict[str, Entry], bool]:
    """The other files of that attempt, in the notebook's folder or below, and whether all could be kept."""
    folder = notebook.inner[: notebook.inner.rfind("/") + 1]
    others = [
        item
        for item in items
        if item is not notebook and item.origin.attempt == notebook.origin.attempt and item.inner.startswith(folder)
        if item.kept.lay_beside(notebook.kept) and not is_notebook(item.inner) and not item.is_hidden
    ]
    others.sort(key=lambda item: (item.origin.sequence, item.kept.version.seen))  # Of namesakes, the last counts.
    renamed = {item.origin.also_named: item.entry for item in others if item.origin.also_named and not folder}
    wanted = renamed | {item.inner[len(folder) :]: item.entry for item in others}
    kept: dict[str, Entry] = {}
    is_file: dict[str, bool] = {}  # Paths in use. One cannot be both a file and a folder, in any letter case.
    room = MOST_FILE_BYTES
    for name, entry in sorted(wanted.items(), key=lambda file: (file[0].count("/"), file[1].size, file[0])):
        parts = name.casefold().split("/")
        *folders, path = ("/".join(parts[: depth + 1]) for depth in range(len(parts)))
        clashes = path in is_file or any(map(is_file.get, folders))
        safe = len(name) < 250 and all(map(is_safe_name, name.split("/"))) and not entry.problem
        if safe and not clashes and entry.size <= room and len(kept) < MOST_FILES:
            kept[name] = entry
            is_file |= {**dict.fromkeys(folders, False), path: True}
            room -= entry.size
    # In name order, the files of one inner zip are read together.
    return dict(sorted(kept.items())), len(kept) == len(wanted)
