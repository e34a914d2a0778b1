"""Calling a function that was given as an answer. This also runs inside a notebook's process."""

import sys
from collections.abc import Callable, Collection, Sequence
from types import FrameType
from typing import Any

from grader.core.givens import thawed
from grader.core.plain import plain


def result_of(function: Callable[..., Any], arguments: Sequence[Any], forbidden: Collection[str] = ()) -> Any:
    """What it returns, as plain data; or the name of a forbidden routine that it called, under any alias."""
    called: list[str] = []
    own = getattr(function, "__globals__", None)

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_code.co_name in forbidden and frame.f_globals is not own:
            called.append(frame.f_code.co_name)

    values, before = [thawed(argument) for argument in arguments], sys.getprofile()
    sys.setprofile(watch if forbidden else before)
    try:
        result = function(*values)
    finally:
        sys.setprofile(before)
    return {"forbidden": called[0]} if called else plain(result)
