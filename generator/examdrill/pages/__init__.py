"""Pages in every document format, from Jinja layouts."""
