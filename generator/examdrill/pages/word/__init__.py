"""Word documents: their text, their pictures and the file that holds them."""
