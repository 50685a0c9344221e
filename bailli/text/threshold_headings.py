"""What the two columns of a thresholds table count, from the way that the rules use it."""

from collections.abc import Iterator

from bailli.text.constants import bare
from bailli.text.vocabulary import Vocabulary
from dsl import model
from dsl.lint.steps import all_steps
from dsl.operations import BundleOp, ListOp, StateOp
from dsl.types import Domain, element_of, required


def headings(words: Vocabulary, table: model.Thresholds) -> tuple[str, str]:
    steps = list(all_steps(words.rules))
    values = [value for owner in (*steps, *words.rules.formulas) for value in owner.expressions()]
    parts = [part for value in values for part in value.walk()]
    uses = [part for part in parts if isinstance(part, model.Use) and part.formula is table]
    calls = [step for step in steps if isinstance(step, model.Do | model.DoValue) and table.routine in step.routines()]
    counted = {_counted(words, bare(call.arguments[0])) for call in (*uses, *calls)}
    given = set(_resources_given(words, parts, uses))
    result = words("Effect") if table.routine else given.pop() if len(given) == 1 else words("Result")
    return (counted.pop() if len(counted) == 1 else "") or words("Count"), result


def _counted(words: Vocabulary, value: model.Expr) -> str:
    match value:
        case model.Read(storage=model.Storage(name=name)) | model.Use(formula=model.BaseFormula(name=name)):
            return words.part(name) if words.has_label(name) or words.language == "en" else ""
        case model.Operation(name=StateOp.HOLDING, arguments=[_, resource]):
            return _resource(words, resource)
        case model.Operation(name=ListOp.POSITION):
            return words("Place")
        case model.Operation(name=ListOp.LENGTH, arguments=[items]):
            kind = required(element_of(required(items.type)))
            return words.noun(kind, plural=True) if isinstance(kind, Domain) else ""
    return ""


def _resources_given(words: Vocabulary, parts: list[model.Expr], uses: list[model.Use]) -> Iterator[str]:
    for part in parts:
        if model.is_operation(part, BundleOp.QUANTITY) and bare(part.arguments[0]) in uses:
            yield from filter(None, [_resource(words, part.arguments[1])])


def _resource(words: Vocabulary, value: model.Expr) -> str:
    value = bare(value)
    return (
        words.name(words.rules.resources[value.value - 1].name, plural=True)
        if isinstance(value, model.Constant)
        else ""
    )
