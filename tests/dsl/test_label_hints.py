"""A rule file uses names, so a label in one gets the name as its hint."""

import pytest

import bailli


@pytest.mark.parametrize(
    ("line", "label", "name"),
    [
        ("change building notaire: points = 5", "notaire", "lawyer"),
        ("change building ferme neutre: points = 5", "ferme neutre", "neutral_farm"),
        ("change building lawyer: use: gain 1 or + 1 food", "or", "gold"),
        ("change building lawyer: cost = 2 pierres", "pierres", "stone"),
        ("change building lawyer: coût = 2 stone", "coût", "cost"),
        ("change building lawyer: points = mine d'or.points", "mine d'or", "gold_mine"),
        ("change building lawyer: points = ferme neutre.points", "ferme neutre", "neutral_farm"),
        ("after Revenu: nothing", "Revenu", "income"),
    ],
)
def test_the_hint_gives_the_name_and_can_be_followed(cli, write, line, label, name):
    path = write("mine.rules", f"variant mine of caylus\n{line}\n")
    with pytest.raises(bailli.RulesError) as caught:
        bailli.load(path)
    (found,) = caught.value.diagnostics
    assert found.hint == f"`{label}` is the label of `{name}`, and rules use names: write `{name}`"
    assert found.excerpt[found.column - 1 :].startswith(label)
    bailli.load(write("mine.rules", f"variant mine of caylus\n{line.replace(label, name, 1)}\n"))
