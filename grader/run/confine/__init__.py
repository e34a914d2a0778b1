"""Confining a notebook's process. This code runs inside that process, as `child` does."""
