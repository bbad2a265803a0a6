"""Problems on a terminal."""
