"""A problem as frozen data, and the marker. Nothing here knows where a problem came from."""
