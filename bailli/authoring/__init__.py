"""What helps a designer to write rules: first drafts, checks, explanations, sheets and the editor's support."""
