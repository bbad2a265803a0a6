"""Reads pictures of answer sheets into a table of responses. It needs the extra `scan`."""
