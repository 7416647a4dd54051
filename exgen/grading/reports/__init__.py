"""What grading writes: tables, gradebooks, feedback and the class report."""
