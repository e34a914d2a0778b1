"""How one Covary command follows another that it has started."""

# With this variable set, a command writes a line to standard error at each step: this name, the step, and their number.
PROGRESS_IN_LINES = "COVARY_PROGRESS"
