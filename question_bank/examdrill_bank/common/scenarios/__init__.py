"""What several questions start from: its settings, fields, checks, draw and display."""
