"""IPython as a notebook meets it at grading: nothing is displayed, nothing waits, and no command is run."""

import builtins
import pdb
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from IPython.core.displaypub import CapturingDisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from grader.run.child.paths import OwnPaths

_SKIPPED_LINE_MAGICS = "pip conda mamba micromamba uv debug pdb edit store"
_SKIPPED_CELL_MAGICS = "bash sh script python python3 cmd perl ruby system sx ! debug"


class Shell(InteractiveShell):
    on_skip: Callable[[str], None]
    on_doubt: Callable[[str, str], None]  # The code goes on without something: its cause and subject.
    on_error: Callable[[BaseException], None]
    on_output: Callable[[Any], None]
    draws_figures = False
    _is_quiet = False
    _results: dict[str, Any] = dict.fromkeys(("_", "__", "___"), "")

    def begin_cell(self, code: str, source: str) -> None:
        """Keeps `In` and `_i`."""
        self._is_quiet = code.rstrip().endswith(";")
        # IPython's own `store_inputs` checks and announces each value, which costs as much as a simple cell.
        history: Any = self.history_manager
        history.input_hist_parsed.append(code.rstrip("\n"))
        history.input_hist_raw.append(source.rstrip("\n"))
        latest = ["", "", "", *history.input_hist_raw[-4:]][-4:]
        self.user_ns.update(zip(("_iii", "_ii", "_i", f"_i{self.execution_count}"), latest, strict=True))

    def remember(self, output: Any) -> None:
        """Keeps a cell's result in `_` and `Out`, without formatting it for a screen that nobody sees."""
        if output is None or self._is_quiet:
            return
        self.format_output(output)
        namespace, before = self.user_ns, self._results
        self._results = {"_": output, "__": before["_"], "___": before["__"]}
        if hasattr(builtins, "_"):  # IPython gives way to it. A doctest leaves one.
            if "_" in namespace and namespace["_"] is before["_"]:
                del namespace["_"]
        elif all(namespace.get(name, value) is value for name, value in before.items()):  # Else they are the student's.
            namespace.update(self._results)
        namespace[f"_{self.execution_count}"] = namespace["_oh"][self.execution_count] = output

    def format_output(self, output: Any, *args: Any, **kwargs: Any) -> Any:
        """Formatting is slow, so it is done only for code that captures the result."""
        self.on_output(output)
        if isinstance(self.display_pub, CapturingDisplayPublisher):
            formatter: Any = self.display_formatter
            return type(formatter).format(formatter, output, *args, **kwargs)
        figures = sys.modules.get("matplotlib.figure")
        if self.draws_figures and figures and isinstance(output, figures.Figure):
            with suppress(Exception):  # A kernel shows the error, and goes on.
                output.draw_without_rendering()  # This settles ticks, limits and layout.
        return {}, {}

    def end_cell(self) -> None:
        if self.draws_figures:
            self.events.trigger("post_execute")
        elif pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # As Jupyter does after showing them.

    def system(self, cmd: str) -> None:
        self.on_skip(f"!{cmd}")
        self.on_command(cmd)

    def on_command(self, command: str) -> None:
        if OwnPaths.current:
            OwnPaths.current.command_skipped(command)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        self.system(cmd)
        self.on_doubt("command", cmd)
        return SList() if split else ""

    def enable_gui(self, gui: Any = None) -> None:
        """There is no window to keep alive."""

    def ask_exit(self) -> None:
        raise SystemExit("exit() was called")

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # Magics such as %%capture and %%time show an error themselves, and do not raise it.
        if error := (exc_tuple or sys.exc_info())[1]:
            self.on_error(error)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()


def make_shell() -> Shell:
    shell: Any = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.on_output = lambda output: None
    shell.display_formatter.format = shell.format_output
    shell.display_pub.publish = shell.display_pub.clear_output = lambda *args, **kwargs: None  # They would print.
    shell.display_trap.__enter__()  # As during any cell of a kernel, or %%capture would lose its cell's result.
    shell.db = {}  # Magics such as %cd keep notes here, which would otherwise be a folder out of reach.
    shell.set_hook("show_in_pager", lambda *args, **kwargs: None)

    def skipping(name: str) -> Callable[..., None]:
        def skip(line: str, cell: str = "") -> None:
            shell.on_skip(f"{name} {line}".strip())
            shell.on_command(cell)
            if name == "%store" and "-r" in line:  # It would bring back variables from an earlier session.
                shell.on_doubt("command", f"{name} {line}")

        return skip

    for name in _SKIPPED_LINE_MAGICS.split():
        shell.register_magic_function(skipping(f"%{name}"), "line", name)
    for name in _SKIPPED_CELL_MAGICS.split():
        shell.register_magic_function(skipping(f"%%{name}"), "cell", name)
    builtins.get_ipython = shell.get_ipython  # type: ignore[attr-defined]
    sys.breakpointhook = lambda *args, **kwargs: shell.on_skip("breakpoint()")
    pdb.Pdb.set_trace = lambda *args, **kwargs: shell.on_skip("set_trace()")  # type: ignore[method-assign]
    made: Shell = shell
    return made
