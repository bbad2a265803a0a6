"""Draws the content of an exam's mock paper."""
