"""What a position looks like: one layout for the tables and the documents."""
