"""Reading users' text and tables, and writing a folder safely."""
