"""Tests of bailli as its users meet it: the Python API, the command line, playthroughs and the package."""
