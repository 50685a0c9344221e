"""What is printed from the rules: the player aid, and the drawing of the boards and the flow."""
