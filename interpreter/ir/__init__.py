"""A small integer-only intermediate form, and the passes over it."""
