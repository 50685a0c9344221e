"""Games and states, public and inner, with their history, logs and saves, and the running of one playthrough."""
