"""Getting questions to students: as notebooks with self-checks, a pick-up page, papers, quizzes and practice."""
