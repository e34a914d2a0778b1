"""The kinds of answer: a file for each, behind the interface in `kind.py`."""
