"""Speed and memory against their targets, and long checks. `docs/performance.md` gives the method."""
