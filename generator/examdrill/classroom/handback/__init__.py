"""What is handed back once a class is marked: a page for each student, and a report."""
