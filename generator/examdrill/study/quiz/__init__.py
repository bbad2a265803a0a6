"""A sitting of the quiz: what to ask, and what each answer earns. It knows nothing of terminals."""
