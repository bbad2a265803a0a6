"""The page that a student answers on. Its printing and its reading share what is here."""
