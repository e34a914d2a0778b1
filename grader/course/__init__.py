"""A course: its assignments, roster, exercises and keys, and a question as a document for any medium."""
