"""A strategy in words, so that a person can play its automa at a real table."""

from collections.abc import Iterator

from bailli.text.step import Step
from bailli.text.values import Values
from dsl import model


def strategy_in_words(values: Values, strategy: model.Strategy) -> Iterator[Step]:
    words = values.words
    for line in strategy.lines:
        # Actions of one name read the same, and those with the same conditions share a phrase.
        names: dict[tuple[str, str], dict[str, None]] = {}
        for action, test in line.tests.items():
            terms = values.declare_all(test.parameters)
            where = values.condition(test.where, terms).text if test.where else ""
            key = values.text(test.key, terms) if test.key else ""
            names.setdefault((where, key), {})[words("“{}”", words.action(action.name))] = None
        for (where, key), actions in names.items():
            moves = words.listing(list(actions), "or")
            moves = words("{}, if {}", moves, where) if where else moves
            if line.word == "never":
                yield Step(words("avoid {}", moves))
            elif where or not key:
                yield Step(
                    words("prefer {}", moves) + (words("; among those, keep the highest for {}", key) if key else "")
                )
            else:
                yield Step(words("for {}, keep only the highest for {}", moves, key))
