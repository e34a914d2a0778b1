"""The files that learning platforms import."""
