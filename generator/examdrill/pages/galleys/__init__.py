"""Galleys: plain tables, plots and worked parts, drawn here for Typst to place as pictures.

Typst's time goes by the character, and these hold most of a class's. Typst still sets all else,
and makes up the pages.
"""
