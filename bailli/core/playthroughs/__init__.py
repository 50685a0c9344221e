"""Read and run `.play` files."""
