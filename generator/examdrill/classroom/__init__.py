"""Marking a class's collected answers, and reporting on them."""
