"""Run `.play` files as tests, for `bailli test` and for pytest, and measure what they leave untested."""
