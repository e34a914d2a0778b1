"""Finding a written answer among a notebook's cells."""

import re

from grader.deliver.notebooks import WRITE_HERE
from grader.intake.notebook import Notebook

MOST_CHARACTERS = 20_000

_NEXT_OF_OURS = re.compile(r"^`q\d+_\w+`: \*|^## (?:Question \d+\.|Handing in)|^grader\.check", re.MULTILINE)


def written_answer(notebook: Notebook, variable: str) -> str | None:
    """All that stands between the prompt and the handout's next cell; None if the place cannot be found.

    Students write in the wrong cell, add cells and lose metadata, so the cell's id is only a second resort.
    """
    prompt_end = re.compile(rf"^`{re.escape(variable)}`: \*[^*\n]*\*", re.MULTILINE)
    texts = []
    found = False
    for index, cell in enumerate(notebook.cells):
        if cell.kind == "markdown" and (prompt := prompt_end.search(cell.source)):
            found = True
            texts.append(cell.source[prompt.end() :])
            for later in notebook.cells[index + 1 :]:
                if _NEXT_OF_OURS.search(later.source):
                    break
                texts.append(later.source)
    own = [cell.source for cell in notebook.cells if cell.id == variable]
    if not found and not own:
        return None
    stripped = (text.replace(WRITE_HERE, "").strip() for text in (*texts, *own))
    return "\n\n".join(dict.fromkeys(filter(None, stripped)))[:MOST_CHARACTERS]
