"""`practice`: a page that marks, diagnoses and deals new numbers."""
