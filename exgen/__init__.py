"""An exercise generator and grading engine for statistics instructors."""
