"""The follow-up: a few minutes on paper, about one change to a question of the student's own homework."""
