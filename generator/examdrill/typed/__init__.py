"""Reads typed answers. A part imports its reader only to mark, as printing needs none."""
