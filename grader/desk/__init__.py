"""The desk: a local web app in which people mark, settle and return a class. It holds no marking logic."""
