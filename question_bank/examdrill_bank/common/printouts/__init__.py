"""Output as R prints it."""
