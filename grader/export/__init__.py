"""Results as the files that a learning platform imports."""
