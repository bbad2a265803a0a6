"""One learner: the quiz, and the history that it keeps."""
