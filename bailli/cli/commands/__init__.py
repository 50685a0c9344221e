"""A module for each command. Its function `command` has the arguments, and its docstring is the help."""
