"""Questions for other systems. Each system's module has `package`, which gives the file's bytes."""

DEFAULT_TITLE = "Exam practice"
