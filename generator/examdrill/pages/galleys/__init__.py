"""Galleys: a class's plain tables, plots and solved parts, drawn here into room that Typst leaves.

Typst's time goes by the character, and these hold most of a class's. Typst still sets all else,
and makes up the pages.
"""
