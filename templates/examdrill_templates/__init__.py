"""Jinja layouts, one folder a format."""
