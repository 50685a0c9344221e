"""The drawing of a game's boards and of its flow."""
