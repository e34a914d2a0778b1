"""What code can count on in a Jupyter kernel, and would miss in a confined process with no screen."""

import asyncio
import concurrent.futures
import multiprocessing.context
import multiprocessing.pool
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any


def plot_inline(shell: Any) -> None:
    """With a kernel's own back end, for tests that look at figures: which are still open, and what a draw has set."""
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    shell.draws_figures = True
    # Importing datascience chooses another back end, which stays until `%matplotlib inline`.
    if "matplotlib.pyplot" in sys.modules and "datascience" not in sys.modules:
        shell.enable_matplotlib("inline")


def plot_off_screen(shell: Any) -> None:
    """Whichever back end the notebook asks for."""
    shell.enable_matplotlib = lambda gui=None: (None, "agg")
    shell.register_magic_function(lambda line: None, "line", "matplotlib")
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        vars(sys.modules["matplotlib"])["use"] = vars(pyplot)["switch_backend"] = lambda *args, **kwargs: None
        vars(pyplot)["show"] = lambda *args, **kwargs: pyplot.close("all")  # The next plot starts a new figure.


def work_in_threads() -> None:
    """The sandbox allows no other process, nor the shared memory in which locks between processes live."""

    def pool(*args: Any, initializer: Any = None, initargs: Any = (), **kwargs: Any) -> Any:
        return multiprocessing.pool.ThreadPool(1, initializer, initargs)

    def executor(*args: Any, initializer: Any = None, initargs: Any = (), **kwargs: Any) -> Any:
        return concurrent.futures.ThreadPoolExecutor(1, initializer=initializer, initargs=initargs)

    for name, stand_in in {"Pool": pool, "Lock": threading.Lock, "RLock": threading.RLock}.items():
        setattr(multiprocessing.context.BaseContext, name, staticmethod(stand_in))  # type: ignore[arg-type]
        setattr(multiprocessing, name, stand_in)
    vars(concurrent.futures)["ProcessPoolExecutor"] = executor


def event_loop() -> asyncio.AbstractEventLoop:
    """In a kernel a loop is always running, so any cell can give it a task."""
    loop, running = asyncio.new_event_loop(), asyncio.events._get_running_loop
    asyncio.set_event_loop(loop)
    asyncio.get_running_loop = asyncio.events.get_running_loop = lambda: running() or loop
    return loop


def report_own_signals(on_signal: Callable[[], None]) -> None:
    """A signal that ends a notebook is otherwise taken to come from outside."""
    kill, raise_signal = os.kill, signal.raise_signal

    def reporting(send: Callable[..., None]) -> Callable[..., None]:
        def sent(*args: Any) -> None:
            on_signal()
            send(*args)

        return sent

    os.kill, signal.raise_signal = reporting(kill), reporting(raise_signal)
