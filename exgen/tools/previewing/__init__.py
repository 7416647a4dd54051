"""`preview`: an exercise or an assignment on one page, with nothing issued."""
