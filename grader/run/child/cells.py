"""Running a notebook's cells with IPython's semantics, one statement at a time.

The grader is told where each statement begins. If one hangs or crashes, the next attempt leaves it out, just as if it
had raised an error.
"""

import __future__

import ast
import asyncio
import builtins
import inspect
import linecache
import re
import threading
from functools import partial
from time import monotonic
from types import CodeType
from typing import Any

from grader.core.calling import result_of
from grader.run.child import kernel
from grader.run.child.answers import Answers
from grader.run.child.dependence import Dependence, Place
from grader.run.child.downloads import answer_downloads
from grader.run.child.names import set_in_text
from grader.run.child.plots import Plots
from grader.run.child.reporter import Reporter
from grader.run.child.shell import Shell
from grader.run.child.stand_ins import forgive
from grader.run.child.workspace import MOST_THREADS, Workspace

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_BRIEF = 0.002  # Seconds. A statement as short as this cannot have filled the disk.
_HARMLESS_MAGIC = re.compile(r"\A(\s*)%%(?:time|capture)[ \t]*$", re.MULTILINE)
_NOTICE = "_covary_notice_handled_error"


class NotebookRun:
    def __init__(self, shell: Shell, job: dict[str, Any], events: int, workspace: Workspace) -> None:
        self.shell, self.job, self.workspace = shell, job, workspace
        self.namespace = shell.user_ns
        self.cuts = {tuple(place) for place in job["cuts"]}
        self.unnumbered = set(job["unnumbered"])
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.first_calls: dict[str, tuple[Any, dict[int, Any]]] = {}
        self.dependence = Dependence(self.namespace)
        self.reporter = reporter = Reporter(events, workspace, self.dependence)
        shell.on_skip, shell.on_doubt, shell.on_error = reporter.skipped, reporter.doubt, reporter.error
        setattr(builtins, _NOTICE, reporter.handled_error)
        code = "\n".join(job["cells"].values())
        self.loop = kernel.event_loop() if "asyncio" in code else None
        threading.excepthook = reporter.thread_error
        kernel.report_own_signals(reporter.own_signal)
        answer_downloads(job["downloads"], job["files"])
        if job["forgiving"]:
            forgive(shell, code, job["supplied"])
            kernel.plot_off_screen(shell)
        else:
            kernel.plot_inline(shell)
        self.answers = Answers(job, self.namespace, reporter.send, self.dependence)
        self.plots = Plots(job, self.answers.held, reporter.send)
        shell.on_output = self.plots.show

    def run(self) -> None:
        count = 0
        for number, source in self.job["cells"].items():
            count += int(number) not in self.unnumbered
            saved_count, saved_error = self.job["saved"].get(number, (0, None))
            # With the student's own numbers, Out[7] means what it meant to them.
            self.shell.execution_count = saved_count if saved_count and self.job["forgiving"] else count
            self._run_cell(int(number), source, saved_error)
            self.shell.end_cell()
            if self.loop and not self.loop.is_closed():
                self.loop.run_until_complete(asyncio.sleep(0))
            self._call_functions(last=False)
        self.answers.at_end()
        self._call_functions(last=True)
        self.answers.report_dependence(at_end=True)
        self.reporter.finish()

    def _run_cell(self, number: int, source: str, saved_error: str | None) -> None:
        """`saved_error` is empty if the saved notebook shows the cell running cleanly, and None if it shows nothing."""
        file = f"<cell {number}>"
        self.answers.cell = number
        self.reporter.begin((number, 0), 1)
        try:
            statements, skipped_lines = (None, 0) if (number, 0) in self.cuts else self._parse(source, number, file)
        except BaseException as error:
            self.reporter.error(error)
            statements, skipped_lines = None, 0
        if statements is None:
            self.dependence.lose(set_in_text(source), {(number, 0)})
        # Rendering counts as one more statement, which is left out if it hangs.
        rendering = (number, len(statements or ()) + 1)
        aside = partial(self.reporter.aside, rendering, source.rstrip().count("\n") + 1)
        self.plots.begin_cell(number, None if rendering in self.cuts else aside)
        ended_by: Place | None = None
        failed: Place | None = None
        for index, statement in enumerate(statements or (), 1):
            if ended_by:
                self.dependence.not_run(statement, ended_by)
                continue
            place = (number, index)
            self.reporter.begin(place, statement.lineno + skipped_lines, statement)
            if place not in self.cuts:
                self._attempt(statement, file, last=index == len(statements or ()))
            if place in self.cuts or self.reporter.failure:
                self.dependence.not_run(statement, place)
                failed = place
                ended_by = None if self._goes_on(saved_error) else place
            else:
                self.dependence.ran(statement, place if self.reporter.doubted else None)
            # Unless the cell is known to have run, what follows a failure may never have run for the student.
            self.answers.after_statement(None if saved_error == "" or failed == place else failed)
        self.answers.report_dependence()
        self.plots.end_cell()

    def _goes_on(self, saved_error: str | None) -> bool:
        """Not where the cell failed for the student too, unless theirs got further than this machine let it."""
        if not self.job["goes_on"] or not saved_error:
            return bool(self.job["goes_on"])
        message, cause = self.reporter.failure or ("KeyboardInterrupt", "limit")
        return bool(cause) and message.partition(":")[0] != saved_error.partition(":")[0]

    def _parse(self, source: str, number: int, file: str) -> tuple[list[ast.stmt], int]:
        """The statements, and how many blank lines IPython has dropped before them."""
        # These change nothing, and as one statement the cell would lose all its answers to one failure.
        code = plain = _HARMLESS_MAGIC.sub(lambda found: found[1], source)
        try:
            tree = compile(code, file, "exec", self.flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        except SyntaxError:
            # IPython's own syntax is never valid Python, so most cells can do without its slow transformer.
            code = self.shell.transform_cell(plain)  # type: ignore[no-untyped-call]
            tree = compile(code, file, "exec", self.flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        finally:
            if number not in self.unnumbered:  # Also a cell that does not parse is in `In`.
                self.shell.begin_cell(code, source)
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        if "except" in code and number not in self.unnumbered:
            _notice_handled_errors(tree)
        leading = plain[: len(plain) - len(plain.lstrip())]
        return tree.body, 0 if code is plain else leading.count("\n")

    def _attempt(self, statement: ast.stmt, file: str, last: bool) -> None:
        started = monotonic()
        try:
            if last and isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), file, "eval", self.flags, dont_inherit=True)
                self.shell.remember(self._evaluate(code))
            else:
                self._evaluate(compile(ast.Module([statement], []), file, "exec", self.flags, dont_inherit=True))
        except BaseException as error:
            self.reporter.error(error)
        if monotonic() - started > _BRIEF:
            # The grader watches these too, but only here is it certain which statement is to blame.
            if threading.active_count() > MOST_THREADS:
                self.reporter.give_up("threads")
            if self.workspace.is_over(self.job["disk_mb"] << 20):
                self.reporter.give_up("disk")

    def _evaluate(self, code: CodeType) -> Any:
        self.flags |= code.co_flags & _FUTURE_FLAGS
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            self.loop = self.loop or kernel.event_loop()
            return self.loop.run_until_complete(value)
        return value

    def _call_functions(self, last: bool) -> None:
        """Once after the cell that defines each, and again at the end, when what it uses may have been rebound."""
        for number, (name, trials) in enumerate(self.job["calls"].items(), 1):
            function = self.answers.held[name]
            tried, early = self.first_calls.get(name, (None, {}))
            if not callable(function) or (tried is function and not last):
                continue
            results = {}
            for index, arguments in enumerate(trials):
                place = (-number, index)
                self.reporter.begin(place, 1)
                if place in self.cuts:
                    self.dependence.lose([name], {place})
                    break
                try:
                    result = results[index] = result_of(function, arguments, self.job["forbidden"].get(name, ()))
                except BaseException as error:
                    self.reporter.handled_error()
                    result = early.get(index, {"found": f"an error ({self.reporter.describe(error)})"})
                self.dependence.lose([name] if self.reporter.doubted else [], {place})
                if last:
                    self.reporter.send("returned", name, result)
            self.first_calls[name] = function, results


def _notice_handled_errors(tree: ast.AST) -> None:
    """A notebook's own `except` could otherwise hide a missing package, and leave a wrong answer with no sign why."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler):
            notice = ast.Expr(ast.Call(ast.Name(_NOTICE, ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(notice, node.body[0])))
