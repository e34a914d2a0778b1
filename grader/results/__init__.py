"""What grading found and what people decided, as plain records."""
