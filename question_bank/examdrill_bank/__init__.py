"""The built-in questions: one folder a topic, one file a question."""
