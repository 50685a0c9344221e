"""What is printed from the rules."""
