"""`review`: a page on this machine for whatever needs a person."""
