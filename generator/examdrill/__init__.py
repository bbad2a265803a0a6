"""Exam practice with exact keys. Question authors import from `examdrill.author`."""
