"""What the two print engines share, and the page template of each."""
