"""Plots as data: the primitives, the charts built from them, and their two layouts."""
