"""Taking each submission from intake through running and marking to its record."""
