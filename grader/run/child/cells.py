"""Running a notebook's cells with IPython's semantics, one statement at a time.

The grader is told where each statement begins. If one hangs or crashes, the next attempt runs its
cell up to that statement, just as if it had raised an error.
"""

import __future__

import ast
import asyncio
import errno
import inspect
import linecache
import re
import sys
import threading
from json import JSONEncoder
from os import _exit, write
from time import monotonic
from types import CodeType
from typing import Any

from grader.core.calling import result_of
from grader.run.child.answers import Answers
from grader.run.child.shell import Shell
from grader.run.child.stand_ins import forgive
from grader.run.child.workspace import MOST_THREADS, Workspace

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_EXCESSES = {errno.EFBIG: "disk", errno.ENOSPC: "disk", errno.EMFILE: "files"}
_BRIEF = 0.002  # Seconds. A statement as short as this cannot have filled the disk.
_encode = JSONEncoder().encode


class NotebookRun:
    def __init__(self, shell: Shell, job: dict[str, Any], events: int, workspace: Workspace) -> None:
        self.shell, self.job, self.events, self.workspace = shell, job, events, workspace
        self.namespace = shell.user_ns
        self.cuts = {int(cell): statement for cell, statement in job["cuts"].items()}
        self.flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.statement: ast.stmt | None = None
        self.loop: asyncio.AbstractEventLoop | None = None
        self.first_calls: dict[str, tuple[Any, dict[int, Any]]] = {}
        self.unsent: list[str] = []
        shell.on_skip = lambda command: self.send("skipped", self._tidy(command, 200))
        shell.on_error = self._report
        if job["forgiving"]:
            forgive(shell)
        self.answers = Answers(job, self.namespace, self.send)

    def run(self) -> None:
        for count, (number, source) in enumerate(self.job["cells"].items(), 1):
            self.shell.execution_count = count
            self._run_cell(int(number), source)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")  # As Jupyter does after showing them.
            self._call_functions(last=False)
        self.answers.at_end()
        self._call_functions(last=True)
        self.send("done")
        self._flush()

    def send(self, *event: Any) -> None:
        self.unsent.append(_encode(event))

    def _flush(self) -> None:
        write(self.events, ("\n" + "\n".join(self.unsent) + "\n").encode())
        self.unsent.clear()

    def _begin(self, cell: int, statement: int, line: int) -> bool:
        """False if an earlier attempt ended here."""
        self.unsent.append(f'["at",{cell},{statement},{line}]')
        self._flush()
        return self.cuts.get(cell) != statement

    def _run_cell(self, number: int, source: str) -> None:
        self.statement = None
        if not self._begin(number, 0, 1):
            return
        file = f"<cell {number}>"
        try:
            statements, skipped_lines = self._parse(source, file)
        except BaseException as error:
            self._report(error)
            return
        for index, self.statement in enumerate(statements, 1):
            if not self._begin(number, index, self.statement.lineno + skipped_lines):
                return
            if not self._attempt(self.statement, file, last=index == len(statements)):
                return

    def _parse(self, source: str, file: str) -> tuple[list[ast.stmt], int]:
        """The statements, and how many blank lines IPython has dropped before them."""
        # Timing changes nothing, and as one statement the cell would lose all its answers to a crash.
        code = source = re.sub(r"\A(\s*)%%time[ \t]*$", r"\1", source, flags=re.MULTILINE)
        try:
            tree = compile(code, file, "exec", self.flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        except SyntaxError:
            # IPython's own syntax is never valid Python, so most cells can do without its slow transformer.
            code = self.shell.transform_cell(source)  # type: ignore[no-untyped-call]
            tree = compile(code, file, "exec", self.flags | ast.PyCF_ONLY_AST, dont_inherit=True)
        linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
        leading = source[: len(source) - len(source.lstrip())]
        return tree.body, 0 if code is source else leading.count("\n")

    def _attempt(self, statement: ast.stmt, file: str, last: bool) -> bool:
        started, ran = monotonic(), True
        try:
            if last and isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), file, "eval", self.flags, dont_inherit=True)
                self._remember(self._evaluate(code))
            else:
                self._evaluate(compile(ast.Module([statement], []), file, "exec", self.flags, dont_inherit=True))
        except BaseException as error:
            self._report(error)
            ran = False
        if monotonic() - started > _BRIEF:
            # The grader watches these too, but only here is it certain which statement is to blame.
            if threading.active_count() > MOST_THREADS:
                self._give_up("threads")
            if self.workspace.is_over(self.job["disk_mb"] << 20):
                self._give_up("disk")
        self.answers.after_statement()
        return ran

    def _evaluate(self, code: CodeType) -> Any:
        self.flags |= code.co_flags & _FUTURE_FLAGS
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            self.loop = self.loop or asyncio.new_event_loop()
            return self.loop.run_until_complete(value)
        return value

    def _remember(self, output: Any) -> None:
        """Keep a cell's result where IPython does, without formatting it for a screen that nobody sees."""
        if output is not None:
            namespace, count = self.namespace, self.shell.execution_count
            namespace.update({"___": namespace.get("__"), "__": namespace.get("_"), "_": output, f"_{count}": output})
            self.shell.history_manager.output_hist[count] = output  # type: ignore[union-attr]

    def _call_functions(self, last: bool) -> None:
        """Once after the cell that defines each, and again at the end, when what it uses may have been rebound."""
        for number, (name, trials) in enumerate(self.job["calls"].items(), 1):
            function = self.answers.held[name]
            tried, early = self.first_calls.get(name, (None, {}))
            if not callable(function) or (tried is function and not last):
                continue
            results = {}
            for index, arguments in enumerate(trials):
                if not self._begin(-number, index, 1):
                    break
                try:
                    result = results[index] = result_of(function, arguments, self.job["forbidden"].get(name, ()))
                except BaseException as error:
                    result = early.get(index, {"found": f"an error ({self._describe(error)})"})
                if last:
                    self.send("returned", name, result)
            self.first_calls[name] = function, results

    def _report(self, error: BaseException) -> None:
        # What ran out stays used up, and would fail the cells that follow. A new attempt starts clean.
        if isinstance(error, MemoryError):
            self._give_up("memory")
        if isinstance(error, OSError) and error.errno in _EXCESSES:
            self._give_up(_EXCESSES[error.errno])
        if isinstance(error, RuntimeError) and error.args == ("can't start new thread",):
            self._give_up("threads")
        read = ast.walk(self.statement) if self.statement else ()
        names = [node.id for node in read if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
        needs = [name for name in names if self.namespace.get(name) is ...]
        if isinstance(error, NameError) and isinstance(error.name, str):
            needs.insert(0, error.name)
        package = error.name if isinstance(error, ModuleNotFoundError) else ""
        needs = [name[:200] for name in dict.fromkeys(needs)][:50]
        self.send(
            "error", self._describe(error), needs, self._tidy(package or "", 200), isinstance(error, PermissionError)
        )

    def _give_up(self, resource: str) -> None:
        try:
            write(self.events, b'\n["excess","%s"]\n' % resource.encode())
        finally:
            _exit(1)

    def _describe(self, error: BaseException) -> str:
        try:
            text = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else str(error)
        except Exception:
            text = ""
        return self._tidy(f"{type(error).__name__}: {text}".removesuffix(": "), 300)

    def _tidy(self, text: str, most: int) -> str:
        """Without paths and addresses of this run, so that grading again gives the same words."""
        text = text[:2000].replace(str(self.workspace.scratch), ".").replace(str(self.workspace.root), "..")
        return re.sub(r"0x[0-9a-f]{6,}", "0x...", text).encode(errors="replace").decode()[:most]
