"""Bind names, check types and check the flow: from a tree to a `Rules`."""
