"""Exact solvers, with no prose."""
