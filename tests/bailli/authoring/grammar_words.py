"""The keywords, found by following the parser's own rules. The source reads them from the grammar's text instead."""

import networkx as nx

from dsl.syntax.grammar import RESERVED, parser, spellings


def _words(start, symbols_of=lambda expansion: expansion):
    graph = nx.DiGraph((rule.origin.name, s.name) for rule in parser().rules for s in symbols_of(rule.expansion))
    return {word for name in nx.descendants(graph, start) if (word := spellings().get(name, "")).isalpha()}


def first_words(start):
    return _words(start, lambda expansion: expansion[:1])


RULE_WORDS = _words("declaration") | RESERVED
PLAY_WORDS = _words("declaration") | _words("script_part")
