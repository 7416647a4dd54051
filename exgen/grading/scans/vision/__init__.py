"""Looking at pages. Nothing here knows a key, or who is in the class."""
