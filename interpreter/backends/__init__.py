"""Back ends turn IR functions into something that runs."""
