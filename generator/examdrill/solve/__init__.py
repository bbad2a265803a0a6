"""A worked solution for a user's own scores."""
