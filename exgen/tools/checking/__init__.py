"""`check`: everything that can be found wrong with an exercise before a student sees it."""
