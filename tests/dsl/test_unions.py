"""mypy names each pass that lacks a form. These tests name what mypy cannot see."""

import dataclasses
import re
import runpy
import typing

import pytest

from dsl import model
from dsl.diagnostics import Report
from dsl.source import Texts
from dsl.syntax import forms, tree
from dsl.syntax.builder import MAKERS
from dsl.syntax.grammar import parser
from dsl.syntax.parser import parse_rules
from interpreter.ir import statements as ir
from tests.rule_cases import inner_game, load, read_cases


def leaves(base):
    return {leaf for child in base.__subclasses__() for leaf in leaves(child)} or {base}


def names(classes):
    return {each.__name__ for each in classes}


def test_each_union_of_the_tree_has_every_class_of_its_family(monkeypatch):
    monkeypatch.setattr(typing, "TYPE_CHECKING", True)
    as_mypy_sees_it = runpy.run_path(tree.__file__)
    for union in ("Expr", "Statement", "Edit", "Declaration"):
        assert set(typing.get_args(as_mypy_sees_it[union])) == leaves(as_mypy_sees_it[f"Base{union}"])


@pytest.mark.parametrize("union", ["Expr", "Formula", "Statement", "Change", "Exit", "Nesting", "Loop"])
def test_each_union_of_the_model_has_every_class_of_its_family(union):
    assert set(typing.get_args(getattr(model, union))) == leaves(getattr(model, f"Base{union}"))


def test_the_union_of_the_ir_has_every_statement():
    assert [form for form in leaves(ir.BaseStatement) if not issubclass(form, ir.Statement)] == []


@pytest.mark.parametrize("form", [ir.Overwrite, ir.For, *typing.get_args(ir.Statement)])
def test_an_ir_statement_tells_of_its_expressions_and_blocks(form):
    types = {field.name: field.type for field in dataclasses.fields(form)}
    assert {name for name, type in types.items() if "Expr" in type} <= set(form.reads)
    assert ("Body" in types.values()) == (form.blocks is not ir.BaseStatement.blocks)


def test_each_rule_of_the_grammar_has_a_maker():
    rules = [rule for rule in parser().rules if not rule.origin.name.startswith("_")]
    named = {rule: str(rule.alias or rule.origin.name).partition("{")[0] for rule in rules}
    # A rule that starts with `?` gives way to its only child.
    assert {name for rule, name in named.items() if rule.alias or not rule.options.expand1} <= set(MAKERS)
    assert set(MAKERS) <= set(named.values())


def test_a_syntax_error_can_show_an_example_of_each_statement():
    shown = set()
    for line in (*forms.SETTING, *(line for lines in forms.STEPS.values() for line in lines)):
        text = f"play:\n  if yes: nothing\n  {line}{' nothing' * line.endswith(':')}"
        shown |= {type(node) for node in parse_rules(text, "trial", Report(Texts())).walk()}
    assert names(leaves(tree.BaseStatement)) - names(shown) == set()


def held(value):
    """The expressions, statements and routines in a field, however deep its lists and records."""
    if isinstance(value, model.Expr | model.Statement | model.Routine):
        return [value]
    if isinstance(value, model.Branch | model.Clause | model.Message):
        return held(list(vars(value).values()))
    return [part for item in value for part in held(item)] if isinstance(value, list | tuple) else []


def test_each_statement_has_a_case_of_behaviour_and_tells_of_all_its_parts():
    met = set()
    for case in read_cases("interpreter/behaviour"):
        players = re.search(r"^# players: (\d+)", case.text, re.MULTILINE)
        for routine in inner_game(load(case.text, players=players and int(players[1]))).rules.all_routines:
            for step in model.statements_in(routine.steps):
                met.add(type(step))
                told = [*step.expressions(), *step.routines(), *(inner for block in step.blocks() for inner in block)]
                assert set(held(list(vars(step).values()))) <= set(told), step
                for value in (part for whole in step.expressions() for part in whole.walk()):
                    fields = [field for name, field in vars(value).items() if name != "detail"]
                    assert set(held(fields)) == set(value.operands()), value
    assert names(typing.get_args(model.Statement)) - names(met) == set()
