"""The public name of the Pygments lexers."""

from bailli.authoring.lexers import PlayLexer, RulesLexer

__all__ = ["PlayLexer", "RulesLexer"]
