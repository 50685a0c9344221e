"""From a checked game to the IR. All sugar ends here."""
