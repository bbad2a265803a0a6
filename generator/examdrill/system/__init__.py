"""Files, signals and time limits: what the operating system is asked for."""
