"""Reference statistics: small pure functions, each formula once.

A course's own exercises import these too, so a function stays even when no built-in exercise uses it.
"""
