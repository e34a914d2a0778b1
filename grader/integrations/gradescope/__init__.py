"""A Gradescope autograder for a sheet: the zip, and the program that it runs for each submission."""
