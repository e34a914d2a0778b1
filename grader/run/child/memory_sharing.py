"""Keeping forked children from copying the warm process's memory, which is most of what a notebook costs.

Using an object changes its reference count, so a child copies the whole page of each object that it uses.
"""

import ctypes
import gc
import io
import sys
from collections.abc import Callable
from types import CodeType, FunctionType

_BYTES_FOR_EACH_SIZE = 100_000
_HUGE_PAGE, _MADV_COLLAPSE = 2 << 20, 25


def prepare_to_share(usual_work: Callable[[], None]) -> list[object]:
    """Returns padding, which the caller must keep."""
    gc.unfreeze()  # Frozen objects are not listed.
    padding = _padding()
    padding.append(_gather_code_of(usual_work))
    usual_work()  # The copies have yet to be specialised.
    gc.collect()
    padding += _padding()
    gc.freeze()
    _use_huge_pages()
    return padding


def _use_huge_pages() -> None:
    """A fork copies an entry for each page, and an exit frees it. Linux before 6.1 refuses, which does no harm."""
    advise = ctypes.CDLL(None).madvise
    with io.FileIO("/proc/self/maps") as file:  # `open` would answer that it is empty.
        regions = [line.split() for line in file.readall().splitlines()]
    for span, rights, _, _, inode, *_ in regions:
        start, end = (int(address, 16) for address in span.split(b"-"))
        if rights == b"rw-p" and inode == b"0":
            for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
                advise(ctypes.c_void_p(page), ctypes.c_size_t(_HUGE_PAGE), _MADV_COLLAPSE)


def _padding() -> list[object]:
    """Fills the gaps all over the heap, so that new objects lie side by side."""
    return [bytes(size - 33) for size in range(48, 513, 16) for _ in range(_BYTES_FOR_EACH_SIZE // size)]


def _gather_code_of(work: Callable[[], None]) -> list[CodeType]:
    """Gives each function that `work` calls an equal copy of its code, so that these share a few pages."""
    called: dict[int, CodeType] = {}
    sys.setprofile(lambda frame, event, argument: called.setdefault(id(frame.f_code), frame.f_code))
    try:
        work()
    finally:
        sys.setprofile(None)
    functions = [each for each in gc.get_objects() if type(each) is FunctionType and id(each.__code__) in called]
    copies = {number: code.replace() for number, code in called.items()}
    for function in functions:
        function.__code__ = copies[id(function.__code__)]
    return list(called.values())
