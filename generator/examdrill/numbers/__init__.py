"""Exact numbers, their working, their units and how a page writes them."""
