"""Spreading work for many students over the machine's cores."""

import gc
import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from multiprocessing.util import Finalize
from typing import Any, TypeVar

Item = TypeVar("Item")
Done = TypeVar("Done")

# Opens what one process needs, gives the function to call for each item, and closes it all again.
Opener = Callable[[], AbstractContextManager[Callable[[Item], Done]]]

MOST_ON_WINDOWS = 61  # Its process pool refuses more.

_work: Callable[[Any], Any]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(work: Callable[[Item], Done], items: Sequence[Item], processes: int, chunk: int = 1) -> Iterator[Done]:
    """The results for `items`, in no particular order. Except on Linux, each process gets `work` by pickle."""
    opener: Any = partial(nullcontext, work)
    return each_within(opener, items, processes, chunk)


def each_within(opener: Opener[Item, Done], items: Sequence[Item], processes: int, chunk: int = 1) -> Iterator[Done]:
    """The same, where each process has something to open and close."""
    processes = min(processes, -(-len(items) // chunk))
    if sys.platform == "win32":
        processes = min(processes, MOST_ON_WINDOWS)
    if processes <= 1:
        with opener() as work:
            yield from map(work, items)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # The next worker starts only once the last has read its arguments, and reading objects imports their modules.
    sent = opener if context.get_start_method() == "fork" else pickle.dumps(opener)
    before = set(multiprocessing.active_children())
    with ProcessPoolExecutor(processes, context, _start, (sent,)) as pool:
        try:
            chunks = (items[start : start + chunk] for start in range(0, len(items), chunk))
            for results in as_finished(pool, _run_chunk, chunks, 2 * processes):
                yield from results
        except BaseException:
            # Waiting for them could take as long as a notebook's time limit.
            for process in set(multiprocessing.active_children()) - before:
                process.kill()
            raise


def as_finished(pool: Executor, work: Callable[[Item], Done], items: Iterable[Item], window: int) -> Iterator[Done]:
    """Like `pool.map`, but with at most `window` items in memory, and no slow item holding up the rest."""
    waiting = iter(items)
    running = {pool.submit(work, item) for item in itertools.islice(waiting, window)}
    while running:
        done, running = wait(running, return_when=FIRST_COMPLETED)
        running |= {pool.submit(work, item) for item in itertools.islice(waiting, len(done))}
        yield from (future.result() for future in done)


def _start(sent: Opener[Any, Any] | bytes) -> None:
    global _work
    gc.freeze()  # A collection would copy every page that was shared at the fork.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    opener = pickle.loads(sent) if isinstance(sent, bytes) else sent
    stack = ExitStack()
    Finalize(None, stack.close, exitpriority=0)
    _work = stack.enter_context(opener())


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_chunk(items: Sequence[Any]) -> list[Any]:
    return [_work(item) for item in items]
