"""Grading an assignment that was made for Otter, from its unchanged autograder zip."""
