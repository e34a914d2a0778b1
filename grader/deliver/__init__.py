"""Getting questions to students: notebooks with their self-checks, and the pick-up page."""
