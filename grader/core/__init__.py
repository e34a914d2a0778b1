"""Exercises and their marking. Nothing here knows of notebooks, files or HTML."""
