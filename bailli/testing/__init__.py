"""Run `.play` files as tests, for `bailli test` and for pytest, and measure which rules they reach."""
