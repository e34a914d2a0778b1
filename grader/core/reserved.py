"""Which variants are kept for practice. The givens alone decide, so no seed or record has to be kept apart."""

import hashlib

import msgspec

from grader.core.variant import Variant

ONE_IN = 32  # Pages that students already hold rely on this, and on the digest.


def fingerprint(variant: Variant) -> int:
    return int.from_bytes(hashlib.sha256(msgspec.json.encode(variant.stored.givens, order="sorted")).digest())


def is_for_practice(variant: Variant) -> bool:
    """Never one with all the rows of some real data, since the whole class is given those."""
    return not variant.is_whole and fingerprint(variant) % ONE_IN == 0
