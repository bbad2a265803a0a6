"""Sets of sheets: building them, their file, and their folder."""
