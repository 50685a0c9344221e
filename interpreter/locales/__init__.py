"""The catalogues: one gettext file for each language but English, named for its code."""
