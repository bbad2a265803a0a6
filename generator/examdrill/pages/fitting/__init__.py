"""Fits what a page says to the paper, from estimates of size in design points."""
