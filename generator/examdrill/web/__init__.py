"""The browser front end: a small server on the learner's own computer."""
