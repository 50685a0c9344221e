"""A static site that plays one game: what writes it, and what runs in the visitor's browser."""
