"""A teacher's own quiz, as a short TOML file."""
