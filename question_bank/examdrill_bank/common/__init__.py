"""What topics share. Nothing here imports a topic."""
