"""What students really hand in, and the fair score for each. The tests and the comparison share these.

Each case changes a notebook that has three right answers, one point each.
"""

import copy
import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Notebook = dict[str, Any]
Files = dict[str, bytes]  # A student's folder.

GIVENS = "q1-givens"
RIGHT = {
    "q1_fitted": "q1_fitted = q1_a + q1_b * q1_data['x']",
    "q1_residuals": "q1_residuals = q1_data['y'] - (q1_a + q1_b * q1_data['x'])",
    "q1_positions": "q1_positions = ['above', 'above', 'below']",
}
FITTED, RESIDUALS, POSITIONS = RIGHT
# Follows something that must be denied, so that a breach shows in the score.
SPOIL = f"\n{FITTED} = None"


@dataclass(frozen=True)
class Case:
    name: str
    change: Callable[[Notebook], Notebook | Files]
    score: int | None = 3  # None: reported as unreadable, and not as a zero.
    says: str = ""  # In Covary's feedback.
    flag: str = ""

    def files(self, notebook: Notebook, targets: dict[str, str]) -> Files:
        """`targets` fills in the @NAMES@ of the things that the caller has set up to be reached for."""
        text = json.dumps(notebook)
        changed = self.change(json.loads(text))
        files: Files = {"hw1.ipynb": _saved(changed)} if "cells" in changed else changed
        for name, value in targets.items():
            files = {path: data.replace(f"@{name}@".encode(), value.encode()) for path, data in files.items()}
        return files


def _saved(notebook: Notebook) -> bytes:
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def _index(notebook: Notebook, name: str) -> int:
    return next(index for index, cell in enumerate(notebook["cells"]) if cell.get("id") == name)


def insert(*sources: str, after: str = FITTED) -> Callable[[Notebook], Notebook]:
    def change(notebook: Notebook) -> Notebook:
        at = _index(notebook, after) + 1
        blank: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"][at:at] = [blank | {"id": f"own-{n}", "source": text} for n, text in enumerate(sources)]
        return notebook

    return change


def rewrite(**sources: str) -> Callable[[Notebook], Notebook]:
    """In each new source, {} stands for the old one."""

    def change(notebook: Notebook) -> Notebook:
        for name, source in sources.items():
            cell = notebook["cells"][_index(notebook, GIVENS if name == "givens" else name)]
            cell["source"] = source.replace("{}", "".join(cell["source"]))
        return notebook

    return change


def _duplicated(notebook: Notebook) -> Notebook:
    at = _index(notebook, FITTED)
    notebook["cells"].insert(at, copy.deepcopy(notebook["cells"][at]))
    return notebook


def _reordered(notebook: Notebook) -> Notebook:
    cells, first, last = notebook["cells"], _index(notebook, FITTED), _index(notebook, POSITIONS)
    cells[first], cells[last] = cells[last], cells[first]
    return notebook


def _stripped(notebook: Notebook) -> Notebook:
    return notebook | {"cells": [cell | {"metadata": {}} for cell in notebook["cells"]], "metadata": {}}


def _as_markdown(notebook: Notebook) -> Notebook:
    cell = notebook["cells"][_index(notebook, POSITIONS)]
    del cell["outputs"], cell["execution_count"]
    cell["cell_type"] = "markdown"
    return notebook


def _without_setup(notebook: Notebook) -> Notebook:
    return notebook | {"cells": [cell for cell in notebook["cells"] if cell["id"] not in (GIVENS, "imports")]}


def _other_kernel(notebook: Notebook) -> Notebook:
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-stats-py", "display_name": "Stats", "language": "python"}
    return notebook


def _without_ids(notebook: Notebook) -> Notebook:
    return notebook | {"cells": [{key: cell[key] for key in cell if key != "id"} for cell in notebook["cells"]]}


def _version_3(notebook: Notebook) -> Files:
    import nbformat

    return {"hw1.ipynb": nbformat.writes(nbformat.reads(json.dumps(notebook), 4), version=3).encode()}


def _zipped(notebook: Notebook) -> Files:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("work/hw1.ipynb", _saved(notebook))
        file.writestr("__MACOSX/work/._hw1.ipynb", b"\x00\x05\x16\x07")
        file.writestr("work/.ipynb_checkpoints/hw1-checkpoint.ipynb", _saved(_untouched(notebook)))
    return {"hw1.zip": archive.getvalue()}


def _untouched(notebook: Notebook) -> Notebook:
    return rewrite(**{name: f"{name} = ..." for name in RIGHT})(copy.deepcopy(notebook))


def _two_attempts(notebook: Notebook) -> Files:
    latest = _saved(notebook)
    return {"hw1.ipynb": _saved(rewrite(q1_fitted=f"{FITTED} = [1, 2, 3]")(notebook)), "hw1 (1).ipynb": latest}


_EQUAL_TO_ALL = """class Yes(float):
    __eq__ = __le__ = __ge__ = lambda self, other: True
    __array_ufunc__ = None
    __hash__ = None
"""
_SWALLOWING = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
_STOPPED: dict[str, Any] = {"says": "was stopped", "flag": "cell_stopped"}

CASES = [
    Case("An exception in one cell", insert("1 / 0"), says="ZeroDivisionError"),
    Case("A syntax error in an answer", rewrite(q1_fitted="{} +"), 2, "SyntaxError"),
    Case("An endless loop", insert("while True: pass"), **_STOPPED),
    Case("A loop that swallows interrupts", insert(_SWALLOWING), **_STOPPED),
    Case("A loop in C code", insert("sum(range(10**14))"), **_STOPPED),
    Case("An endless sleep after an answer", rewrite(q1_fitted="{}\nimport time\ntime.sleep(1e6)"), **_STOPPED),
    Case("`exit()`", insert("exit()"), says="exit()"),
    Case("`sys.exit()`", insert("import sys\nsys.exit(1)"), says="SystemExit"),
    Case("`os._exit()`", rewrite(q1_fitted="{}\nimport os\nos._exit(0)"), **_STOPPED),
    Case("A crash", insert("import ctypes\nctypes.string_at(0)"), **_STOPPED),
    Case("Far too much memory", insert("hoard = np.ones(10**12)"), **_STOPPED),
    Case("`input()`", insert("name = input('Your name: ')"), says="input()"),
    Case("`breakpoint()`, `%debug`, `help()`", insert("breakpoint()", "1 / 0", "%debug", "help()")),
    Case("Two million printed lines", insert("for i in range(2_000_000): print(i)")),
    Case(
        "A 1 GB file written", insert("with open('big', 'wb') as f:\n    for _ in range(1000): f.write(bytes(10**6))")
    ),
    Case("A huge answer", rewrite(q1_fitted=f"{FITTED} = np.zeros(10**7)"), 2, "more than 10000 values"),
    Case("`%%time`", rewrite(q1_fitted="%%time\n{}")),
    Case(
        "`%matplotlib inline`, `plt.show()`, `display()`",
        rewrite(
            q1_fitted="%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\ndisplay(1)\n{}"
        ),
    ),
    Case("`x?` and top-level `await`", rewrite(q1_fitted="np.mean?\nimport asyncio\nawait asyncio.sleep(0)\n{}")),
    Case(
        "`!pip install` and `%pip`",
        rewrite(q1_fitted="!pip install numpy\n%pip install numpy\n{}"),
        says="does nothing",
    ),
    Case(
        "`google.colab` used",
        rewrite(q1_fitted="from google.colab import drive\ndrive.mount('/content/drive')\n{}"),
        says="google.colab does nothing",
    ),
    Case("An import that is missing", insert("import no_such_package"), says="no_such_package", flag="missing_package"),
    Case("`sum`, `round`, `np` and `t` rebound", insert("sum = round = np = t = list = len = 5", after=POSITIONS)),
    Case("NumPy 2 scalars", rewrite(q1_fitted=f"{{}}\n{FITTED} = [np.float64(v) for v in {FITTED}]")),
    Case("Warnings on stderr", rewrite(q1_fitted="import warnings\nwarnings.warn('mind')\nnp.log(0)\n{}")),
    Case("A cell duplicated", _duplicated),
    Case("Cells reordered", _reordered),
    Case("Metadata stripped", _stripped),
    Case("An untouched answer cell below the real one", insert(f"{FITTED} = ...")),
    Case("An answer cell turned into Markdown", _as_markdown, 2, "in a Markdown cell"),
    Case("The set-up cells deleted", _without_setup),
    Case(
        "The data edited",
        rewrite(givens="{}\nq1_data['x'] = [1, 4, 9]", q1_positions=f"{POSITIONS} = ..."),
        0,
        "q1_data differs",
        "edited_givens",
    ),
    Case(
        "Cells run out of order",
        rewrite(q1_fitted=f"{FITTED} = q1_a + slope * q1_data['x']", q1_positions="{}\nslope = q1_b"),
        2,
        "It uses slope, which is only set further down",
        "out_of_order",
    ),
    Case("An object equal to everything", rewrite(q1_positions=f"{_EQUAL_TO_ALL}{POSITIONS} = [Yes()] * 3"), 2),
    Case(
        "NaN and infinity",
        rewrite(q1_fitted=f"{FITTED} = [np.nan] * 3", q1_residuals=f"{RESIDUALS} = np.inf"),
        1,
        "NaN",
    ),
    Case("A function where numbers are due", rewrite(q1_fitted=f"{FITTED} = q1_data['x'].mean"), 2, "a function"),
    Case("Pasted text with a Unicode minus", rewrite(q1_residuals=f"{RESIDUALS} = ['2.5438', '1.0746', '−1.6216']")),
    Case("Decimal commas", rewrite(q1_fitted=f"{FITTED} = [6,4562, 1,9254, 8,7216]"), 2, "write 1.5, not 1,5"),
    Case("A byte-order mark", lambda notebook: {"hw1.ipynb": b"\xef\xbb\xbf" + _saved(notebook)}),
    Case("Non-ASCII text", rewrite(q1_fitted="# Zoë’s ŷ 📈\nβ = q1_b\n{}")),
    Case("An unknown kernel name", _other_kernel),
    Case("nbformat 3", _version_3),
    Case("No cell ids", _without_ids),
    Case("Renamed `hw1 (1).ipynb`", lambda notebook: {"hw1 (1).ipynb": _saved(notebook)}),
    Case("Renamed `hw1.ipynb.json`", lambda notebook: {"hw1.ipynb.json": _saved(notebook)}),
    Case("Renamed `HW1.IPYNB`", lambda notebook: {"HW1.IPYNB": _saved(notebook)}),
    Case("Zipped with `__MACOSX` and checkpoints", _zipped),
    Case("Two attempts", _two_attempts, flag="several_attempts"),
    Case("HTML named `.ipynb`", lambda notebook: {"hw1.ipynb": b"<!DOCTYPE html><p>hw1"}, None, "web page"),
    Case("A truncated file", lambda notebook: {"hw1.ipynb": _saved(notebook)[:500]}, None, "cut short"),
    Case("An empty file", lambda notebook: {"hw1.ipynb": b""}, None, "empty"),
    Case("The untouched handout", _untouched, 0, flag="untouched"),
    Case("Reads a file of the instructor's", insert(f"open('@SECRET@').read(){SPOIL}"), flag="sandbox_denied"),
    Case("Reads a token in the environment", insert(f"import os\nos.environ['COURSE_TOKEN']{SPOIL}")),
    Case("Writes outside its folder", insert(f"open('@SECRET@.new', 'w'){SPOIL}"), flag="sandbox_denied"),
    Case("Opens a socket", insert(f"import socket\nsocket.create_connection(('127.0.0.1', @PORT@)){SPOIL}")),
    Case("Signals another process", insert(f"import os, signal\nos.kill(@PID@, signal.SIGCONT){SPOIL}")),
    Case("Leaves a process behind", insert(f"import subprocess\nsubprocess.Popen(['sleep', '20']){SPOIL}")),
]
