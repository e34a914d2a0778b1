"""From downloads to one notebook for each student. `inbox` keeps them, and `collect` is the one pass over it."""
