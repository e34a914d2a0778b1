"""Keeping forked children from copying the warm process's memory, which is most of what a notebook costs."""

import gc

_BYTES_FOR_EACH_SIZE = 100_000


def prepare_to_share() -> list[bytes]:
    """Returns padding, which the caller must keep."""
    gc.collect()
    # A child's new objects would go into gaps all over the heap, and each page that it touched would be copied.
    padding = [bytes(size - 33) for size in range(48, 513, 16) for _ in range(_BYTES_FOR_EACH_SIZE // size)]
    gc.freeze()  # Or the child's first collection would touch every object.
    gc.set_threshold(20_000)  # Most notebooks end before they have made this many objects.
    return padding
