"""The rules in words, from the checked model: what a tile says, and what a player aid is made of."""

from bailli.text.members import member_in_words

__all__ = ["member_in_words"]
