"""From text to a tree whose nodes know where they were written."""
