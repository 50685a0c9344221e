"""A game at a table, and what each page is sent. Nothing here knows of HTTP, threads or the disk."""
