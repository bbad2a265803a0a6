"""The prose and math that questions are written in, and their translations."""
