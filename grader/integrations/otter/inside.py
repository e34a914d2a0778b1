"""The code that runs beside a notebook, in its process. It is sent as text, so it imports nothing of Covary's.

Otter's own classes run and score the tests. Their results leave as variables of the notebook.
"""

import io
import json
import os
import re
import sys
from types import SimpleNamespace
from typing import Any

import otter
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from otter.execute import Checker
from otter.nbmeta_config import NBMetadataConfig
from otter.test_files import GradingResults, create_test_file

MOST_CHARACTERS = 4000  # Of what Otter says about one test.
_PROGRAMS = ("subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.exec", "os.posix_spawn")
_NETWORK = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname")
_REFUSED = dict.fromkeys(_PROGRAMS, "start another program") | dict.fromkeys(_NETWORK, "use the network")


class Session:
    def __init__(self, namespace: dict[str, Any], variables: dict[str, str], remarks: str) -> None:
        """`variables` names where each test's outcome goes, and `remarks` where doubts about the run go."""
        self.namespace, self.variables, self.remarks = namespace, variables, remarks
        self.folder = os.getcwd()
        self.doubts: list[str] = []
        self.is_probing = False
        self.open = namespace.get("open", io.open)
        otter.Notebook.init_grading_mode("./tests")
        otter.Notebook._log_event = lambda *args, **kwargs: None  # Nobody reads it.
        vars(otter.check.notebook)["nbf"] = SimpleNamespace(read=_require_file, NO_CONVERT=None)
        Checker._test_files = _Results(self)
        pd.set_option("display.max_columns", 20)  # As it is in a kernel. A doctest may show a table.
        for name in os.listdir():
            if name.endswith(".py") and (name[:-3] in sys.modules or name[:-3] in sys.stdlib_module_names):
                self.doubt(f"The file {name} has the name of a library, so another may have been imported.")
        if self._is_refused(os.sep):
            sys.addaudithook(self._notice_refusal)

    def check(self, question: str) -> None:
        otter.Notebook().check(question, self.namespace)

    def check_unless_checked(self, path: str) -> None:
        Checker.check_if_not_already_checked(path, self.namespace)

    def finish(self, threshold: float | None) -> None:
        if self.namespace.get("open", io.open) not in (io.open, self.open):
            self.doubt("The notebook gives `open` another meaning, after which Otter fails to write any score.")
        results = GradingResults(Checker.get_results())
        if threshold is not None and results.possible and 0 < threshold - results.total / results.possible < 1e-9:
            self.doubt("The score is on the pass mark, which Otter misses through rounding.")

    def publish(self, test: Any) -> None:
        hidden = [result.passed for result in test.test_case_results if result.test_case.hidden]
        summary = test.summary()
        errors = dict.fromkeys(re.findall(r"(?m)^[ \t]*([\w.]*[Ee]rror\b.{0,300})", summary))
        outcome = {
            "score": test.score,
            "passed": test.passed_all,
            "passed_public": test.passed_all_public,
            "hidden": len(hidden),
            "hidden_passed": sum(hidden),
            "public_text": self._tidy(test.summary(public_only=True)),
            "full_text": self._tidy(summary),
            "errors": [self._tidy(error) for error in list(errors)[:10]],
            "count": InteractiveShell.instance().execution_count,
        }
        if test.name in self.variables:
            self.namespace[self.variables[test.name]] = _in_pieces(outcome)

    def doubt(self, text: str) -> None:
        if text not in self.doubts and len(self.doubts) < 10:
            self.doubts.append(text)
            self.namespace[self.remarks] = _in_pieces(self.doubts)

    def _tidy(self, text: str) -> str:
        """Without this machine's paths and this run's addresses, so that grading again gives the same words."""
        text = re.sub(r'(?<=File ")[^"\n]*[/\\]', "", text[:MOST_CHARACTERS]).replace(self.folder, ".")
        return re.sub(r"0x[0-9a-f]{6,}", "0x...", text)

    def _notice_refusal(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A test or a `try` can swallow the sandbox's error, so attempts are noticed as they are made."""
        if event in _REFUSED:
            self.doubt(f"The code tried to {_REFUSED[event]}, which the sandbox refuses.")
        elif event == "open" and not self.is_probing and not isinstance(arguments[0], int):
            if sys._getframe(1).f_globals.get("__name__") == "tokenize":
                return  # A warning or a traceback wants a line of source to show.
            given, writes = os.fsdecode(arguments[0]), arguments[2] & (os.O_WRONLY | os.O_RDWR)
            path = os.path.abspath(given)
            if path in sys.path:
                return  # A library that looks for installed packages tries each entry as a zip.
            if path == os.devnull or f"{path}/".startswith((f"{self.folder}/", "/proc/", "/sys/")):
                return
            if writes or not os.path.isabs(given) or self._is_refused(path):
                self.doubt(f"The code tried to open {given[:200]}, which is outside the notebook's folder.")

    def _is_refused(self, path: str) -> bool:
        self.is_probing = True
        try:
            os.close(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)))
        except OSError as error:
            return isinstance(error, PermissionError) and sys.platform == "linux"
        finally:
            self.is_probing = False
        return False


class _Results(list[Any]):
    """Each result leaves at once, so that a later crash cannot take it along."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def append(self, test: Any) -> None:
        super().append(test)
        self.session.publish(test)


def describe(path: str) -> list[str]:
    test = create_test_file(path, NBMetadataConfig())
    return _in_pieces({"name": test.name, "possible": test.possible})


def _require_file(path: str, version: None) -> dict[str, Any]:
    """Otter validates the whole notebook, which takes longer than most run, for tests that grading never uses."""
    os.stat(path)
    return {}


def _in_pieces(value: Any) -> list[str]:
    """A long text leaves a notebook only as a list of short ones."""
    text = json.dumps(value, ensure_ascii=False, default=float)
    return [text[start : start + 100] for start in range(0, len(text), 100)]
