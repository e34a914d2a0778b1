"""Each student's sample: of a built-in data set, of a simulation, or of the instructor's own table."""
