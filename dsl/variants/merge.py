"""Apply each variant's additions, changes, replacements and removals to the declarations under it.

A variant may redo anything that its own bases did. Two that know nothing of each other may not
change the same thing, unless the later builds on `original` or only adds.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, assert_never

from dsl.diagnostics import Code, Faulty, Report, fault, listing, suggestion
from dsl.fixes import start_of, to_write
from dsl.sizes import Repeats
from dsl.source import Span
from dsl.syntax import tree
from dsl.variants import originals
from dsl.variants.index import Key, identify, keys_for, names_in, one_name_each
from dsl.variants.stack import Stacked
from dsl.variants.unknown_names import of_another_sort, sorts_named, unknown_name

D = TypeVar("D", bound=tree.BaseDeclaration)

_WHOLE, _ADDS = "", "+"


@dataclass
class Merged:
    declarations: list[tree.Declaration] = field(default_factory=list)
    removed: dict[str, Span] = field(default_factory=dict)
    removed_actions: dict[str, Span] = field(default_factory=dict)
    once_detailed: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Touch:
    """`part` is a field's name, all of the declaration, or only an addition to it."""

    by: Stacked
    part: str
    span: Span
    builds_on_original: bool


class Merger:
    def __init__(self, game: Stacked, report: Report) -> None:
        self._report, self._by = report, game
        self._slots: list[tree.Declaration | None] = list(one_name_each(game.layer.declarations))
        self._places: dict[Key, int] = {}
        self._touches: dict[object, list[_Touch]] = {}
        self._merged = Merged()
        self._repeats, self._latest = Repeats(), 0  # the place that was touched last
        for place, node in enumerate(self._slots):
            if node and (found := identify(node)):
                self._places.setdefault(found[1], place)

    @property
    def declarations(self) -> list[tree.Declaration]:
        return [node for node in self._slots if node]

    def finish(self) -> Merged:
        self._merged.declarations = self.declarations
        return self._merged

    def overlay(self, variant: Stacked, follow_groups: Callable[[], None]) -> None:
        """`follow_groups` is called once the enums and groups are as the variant wants them, and again at the end."""
        self._by = variant
        header = variant.layer.header
        nodes = [node for node in one_name_each(variant.layer.declarations) if node is not header]
        # Declarations come in any order, so a name that is removed is free wherever the removal stands.
        self._enter(node for node in nodes if isinstance(node, tree.Remove | tree.RemoveLink))
        others = [(n, self._edits_a_group(n)) for n in nodes if not isinstance(n, tree.Remove | tree.RemoveLink)]
        for wanted in (True, False):
            self._enter(node for node, edits_a_group in others if edits_a_group == wanted)
            follow_groups()
        for place, base in enumerate(self._slots):
            if isinstance(base, tree.Header):
                self._slots[place] = header
                break

    def _edits_a_group(self, node: tree.Declaration) -> bool:
        """One that the game has already."""
        match node:
            case (
                tree.ChangeGroup(name=name)
                | tree.Replace(part=tree.Enum(name=name) | tree.Resources(group=tree.Name() as name))
            ):
                place = self._places.get(("value", name.text))
                return place is not None and self._slots[place] is not None
        return False

    def _enter(self, nodes: Iterable[tree.Declaration]) -> None:
        for node in nodes:
            try:
                if isinstance(node, tree.BaseEdit):
                    self._apply(node)
                else:
                    self._add(node)
            except Faulty as error:
                self._report.extend(error.diagnostics)
                continue
            if originals.builds_on_original(node) and (changed := self._slots[self._latest]):
                self._repeats.count(changed, 1, node.span, "every `original`")

    def exchange(self, come: Sequence[tree.Member], go: dict[str, Span]) -> None:
        """Add and drop members of families, whose values the latest variant has changed."""
        for name in go:
            if (place := self._places.get(("value", name))) is not None:
                self._slots[place] = None
        self._merged.removed |= go
        for member in come:
            self._add(member)

    def _apply(self, node: tree.Edit) -> None:
        match node:
            case tree.ChangeOption():
                place, old = self._find_as("option", node.name, tree.Option)
                self._touch(place, _WHOLE, node)
                self._slots[place] = old.updated({"default": originals.resolved(node, old).default})
            case tree.ChangeGroup():
                self._extend_group(node)
            case tree.Change(part=tree.Member() as member):
                self._change_member(member)
            case tree.Change(part=tree.Kind() as kind):
                self._change_kind(kind)
            case tree.Change(part=tree.Routine() as action):
                self._extend_head(action)
            case tree.Change() | tree.Replace():
                self._replace(node.part)
            case tree.Remove():
                self._remove(node)
            case tree.RemoveLink():
                self._remove_links(node)
            case _:
                assert_never(node)

    # Finding

    def _find(self, word: str, name: tree.Name | tree.Text) -> tuple[int, tree.Declaration]:
        place, _ = self._find_as(word, name, tree.BaseDeclaration)
        old = self._slots[place]
        assert old
        return place, old

    def _find_as(self, word: str, name: tree.Name | tree.Text, kind: type[D]) -> tuple[int, D]:
        places = [self._places[key] for key in keys_for(word, name.text) if key in self._places]
        for place in places:
            old = self._slots[place]
            if old is None:
                self._touch(place, _WHOLE, name)
            elif isinstance(old, kind) and (_word(old) == word or {_word(old), word} == {"kind", "board"}):
                return place, old
        if other := next(filter(None, (self._slots[place] for place in places)), None):
            if _word(other) == word:
                hint = "write `replace` and the whole of the new one, in which `original` can stand for the old"
                raise fault(name.span, Code.NOT_IN_BASE, f"`change` cannot alter part of a `{word}`", hint)
            raise of_another_sort(word, name, _word(other), other.span, self._report.texts)
        raise unknown_name(word, name, self.declarations, self._report.texts)

    def _touch(self, thing: object, part: str, node: tree.Node) -> None:
        touches = self._touches.setdefault(thing, [])
        self._latest = thing if isinstance(thing, int) else self._latest
        is_gone = isinstance(thing, int) and self._slots[thing] is None
        for earlier in touches:
            overlaps = part == _WHOLE or (part != _ADDS and earlier.part in (part, _WHOLE))
            if earlier.by not in self._by.below and (is_gone or (overlaps and not originals.builds_on_original(node))):
                message = f"this changes what {earlier.span} {'removes' if is_gone else 'changes too'}"
                hint = "keep one of the two, build on the other with `original`, or make one a variant of the other"
                if is_gone or isinstance(node, tree.Remove | tree.RemoveLink):
                    hint = "keep one of the two lines, or use only one of the two variants"
                elif earlier.builds_on_original:
                    hint = "stack the two variants in the other order, since that line builds on `original`"
                quoted = self._report.texts.line(earlier.span.file, earlier.span.line).strip()
                raise fault(node.span, Code.CONFLICT, message, hint, f"that line reads: {quoted}")
        touches.append(_Touch(self._by, part, node.span, originals.builds_on_original(node)))

    # Adding and replacing

    def _add(self, node: tree.Declaration) -> None:
        if found := identify(node):
            word, key = found
            old = self._slots[self._places[key]] if key in self._places else None
            if old and not isinstance(node, tree.Invariant):
                called = f"`{key[1] or word}`"
                verb = "change" if isinstance(node, tree.Member | tree.Players) else "replace"
                hint = f"to alter it, put `{verb}` before this; to add another, give it a new name"
                otherwise = "to add another, give it a new name; `change` and `replace` alter what the game has"
                at = start_of(replace(node.span, column=1))
                hint = to_write(hint, f"{verb} ", at=at, sure=False, otherwise=otherwise)
                raise fault(node.span, Code.DUPLICATE, f"{called} is already declared, at {old.span}", hint)
            self._places[key] = len(self._slots)
        if isinstance(node, tree.Routine):
            self._merged.removed_actions.pop(node.name.text, None)
        self._slots.append(node)

    def _replace(self, new: tree.Declaration) -> None:
        if isinstance(new, tree.Trigger):
            place = self._trigger(new.timing, new.targets[0].name, new.title)
        elif found := identify(new):
            name = getattr(new, "name", None) or tree.Name(span=new.span, text=found[1][1] or found[0])
            place, _ = self._find(found[0], name)
        else:
            raise fault(new.span, Code.MISPLACED, "this cannot be replaced", "remove the old one, and add the new")
        old = self._slots[place]
        assert old
        self._touch(place, _WHOLE, new)
        self._note_removed(set(names_in(old)) - set(names_in(new)), new.span)
        if isinstance(old, tree.Routine | tree.Define) and len(old.description) > 1:
            self._merged.once_detailed.add(old.name.text)
        if isinstance(old, tree.PlayerState) and isinstance(new, tree.Storage | tree.PlayerState):
            part = originals.resolved(new.parts[0] if isinstance(new, tree.PlayerState) else new, old.parts[0])
            new = tree.PlayerState(span=new.span, parts=(part,))
        elif isinstance(old, tree.Kind) and isinstance(new, tree.Kind) and new.shape:
            new = new.updated({"for_each_player": old.for_each_player})
        elif isinstance(old, tree.Member) and isinstance(new, tree.Member):
            parts, placing = self._resolved_parts(new, old), new.placing or old.placing
            new = new.updated({"parts": parts, "placing": placing, "made_of": old.made_of})
        elif isinstance(old, tree.Routine) and isinstance(new, tree.Routine):
            # What another variant added to the head is not this one's to drop.
            foreign = {touch.span for touch in self._touches[place] if touch.by not in self._by.below}
            kept = tuple(line for line in old.extra_head if line.span in foreign)
            update = {"alongside": new.alongside or old.alongside, "extra_head": kept}
            new = originals.resolved(new, old).updated(update)
        else:
            new = originals.resolved(new, old)
        self._slots[place] = new

    def _trigger(self, timing: str, target: tree.Name, title: tree.Text | None) -> int:
        found = {
            place: node
            for place, node in enumerate(self._slots)
            if isinstance(node, tree.Trigger) and (node.timing, node.targets[0].name.text) == (timing, target.text)
        }
        titled = [place for place, node in found.items() if not title or (node.title and node.title.text == title.text)]
        if len(titled) == 1:
            return titled[0]
        called = f"`{timing} {target.text}`" + (f' titled "{title.text}"' if title else "")
        notes = [
            f"there is one at {node.span}" + (f', titled "{node.title.text}"' if node.title else "")
            for node in found.values()
        ]
        if titled:
            hint = f'give the trigger a title, and name it: `{timing} {target.text} "title"`'
            raise fault(target.span, Code.NOT_IN_BASE, f"there are several triggers {called}", hint, *notes)
        self._touch((timing, target.text), _WHOLE, target)
        if not found:
            raise unknown_name(timing, target, self.declarations, self._report.texts)
        hint = "check its timing, its target and its title"
        raise fault(target.span, Code.NOT_IN_BASE, f"the game under this variant has no trigger {called}", hint, *notes)

    # Changing

    def _extend_group(self, node: tree.ChangeGroup) -> None:
        old = self._slots[self._places[key]] if (key := ("value", node.name.text)) in self._places else None
        place, group = self._find("enum" if isinstance(old, tree.Enum) else "resource", node.name)
        if not isinstance(group, tree.Enum | tree.Resources) or (isinstance(group, tree.Resources) and not group.group):
            hint = "add a resource of its own with `resource NAME`"
            raise fault(node.name.span, Code.NOT_IN_BASE, f"`{node.name.text}` is one resource, not a group", hint)
        self._touch(place, _ADDS, node)
        self._slots[place] = group.updated({"names": group.names + node.names})

    def _change_kind(self, node: tree.Kind) -> None:
        place, old = self._find_as("board" if node.shape else "kind", node.name, tree.Kind)
        if node.shape and (not old.shape or (old.shape.word, old.shape.grows) != (node.shape.word, node.shape.grows)):
            hint = "`change` sets a board's size; `replace` gives it another shape"
            if old.shape and old.shape.word == node.shape.word:
                message = f"`{node.name.text}` {'grows' if old.shape.grows else 'does not grow'}"
                raise fault(node.shape.span, Code.NOT_IN_BASE, message, hint)
            raise fault(
                node.shape.span, Code.NOT_IN_BASE, f"`{node.name.text}` is not {_shape_in_words(node.shape)}", hint
            )
        if node.shape and old.shape and node.shape.of and old.shape.of and node.shape.of.text != old.shape.of.text:
            message = f"`{node.name.text}` is not {_shape_in_words(node.shape)}"
            raise fault(node.shape.span, Code.NOT_IN_BASE, message, "`replace` gives a board another shape")
        shape = old.shape
        if node.shape and shape and node.shape.sizes:
            self._touch(place, "its size", node.shape)
            sizes = zip(node.shape.sizes, shape.sizes, strict=True)
            resolved = (
                originals.with_value(tree.ListOf(span=new.span, items=(new,)), was).items[0] for new, was in sizes
            )
            shape = node.shape.updated({"sizes": tuple(resolved)})
        if node.parts:
            self._touch(place, _ADDS, node)
        description = node.description or old.description
        update = {"shape": shape, "parts": old.parts + node.parts, "description": description}
        self._slots[place] = old.updated(update)

    def _change_member(self, node: tree.Member) -> None:
        place, old = self._find_as(node.kind.text, node.name, tree.Member)
        update: dict[str, object] = {"description": node.description or old.description}
        for name, value in (("label", node.label), ("placing", node.placing), ("copies", node.copies)):
            if value is not None:
                self._touch(place, f"its {name}", node.name)
                update[name] = value
        for part in node.parts:
            self._touch(place, _ADDS if isinstance(part, tree.Trigger) else part.name.text, part)
        changed = {part.name.text for part in node.parts if not isinstance(part, tree.Trigger)}
        kept = [part for part in old.parts if isinstance(part, tree.Trigger) or part.name.text not in changed]
        self._slots[place] = old.updated(update | {"parts": (*kept, *self._resolved_parts(node, old))})

    def _resolved_parts(self, new: tree.Member, old: tree.Member) -> tuple[tree.Node, ...]:
        kinds = (node for node in self._slots if isinstance(node, tree.Kind) and node.name.text == old.kind.text)
        fields = {part.name.text: part for kind in kinds for part in kind.parts}
        return tuple(
            part if isinstance(part, tree.Trigger) else originals.resolved_field(part, old, fields.get(part.name.text))
            for part in new.parts
        )

    def _extend_head(self, node: tree.Routine) -> None:
        name = node.name.text
        if node.parameters or node.alongside:
            hint = f"such a line reads `change action {name}:`; the new lines use the action's own parameters"
            raise fault(node.name.span, Code.MISPLACED, "`change action` only adds lines to the head", hint)

        def extended(part: tree.Node) -> tree.Node | None:
            if not _is_action(part, name):
                return None
            assert isinstance(part, tree.Routine)
            update = {"extra_head": part.extra_head + node.body, "description": node.description or part.description}
            return part.rewritten(extended).updated(update)

        for place in self._holding_action(node.name):
            for line in node.body:
                self._touch(place, _ADDS, line)
            old = self._slots[place]
            assert old
            changed = extended(old) or old.rewritten(extended)
            assert isinstance(changed, tree.Declaration)
            self._slots[place] = changed

    def _holding_action(self, name: tree.Name) -> Sequence[int]:
        """The declarations that are an action of this name, or have one written in place."""
        places = [
            p for p, node in enumerate(self._slots) if node and any(_is_action(n, name.text) for n in node.walk())
        ]
        if not places or name.text in self._merged.removed_actions:
            self._touch(("action", name.text), _WHOLE, name)
            self._find_as("action", name, tree.Routine)
        return places

    # Removing

    def _note_removed(self, names: set[str], span: Span) -> None:
        self._merged.removed |= dict.fromkeys(names, span)

    def _drop(self, place: int, span: Span, node: tree.Node) -> None:
        old = self._slots[place]
        assert old
        self._touch(place, _WHOLE, node)
        self._note_removed(set(names_in(old)), span)
        self._slots[place] = None

    def _remove(self, node: tree.Remove) -> None:
        word, name = node.word.text, node.name or node.title
        if word in ("before", "after", "instead") and node.name:
            self._drop(
                self._trigger("instead of" if word == "instead" else word, node.name, node.title), node.span, node
            )
            self._touch(("instead of" if word == "instead" else word, node.name.text), _WHOLE, node)
        elif word in ("before", "after", "instead") and node.title:
            self._remove_titled(word, node.title, node)
        elif word in ("setup", "play", "scoring", "rank") or (word in ("teams", "repetitions") and not name):
            self._drop(self._find(word, node.word)[0], node.span, node)
        elif name is None:
            if not (sorts := sorts_named(word, self.declarations)):
                raise unknown_name("", node.word, self.declarations, self._report.texts)
            lines = listing([f"`remove {sort} {word}`" for sort in sorts], "or")
            example = "name its sort first, as in `remove action rest`"
            hint = to_write(f"write {lines}", *(f"{sort} {word}" for sort in sorts), otherwise=example)
            raise fault(node.word.span, Code.SYNTAX, f"`remove` needs to know what sort of thing `{word}` is", hint)
        elif word == "action" and isinstance(name, tree.Name):
            places = self._holding_action(name)
            self._touch(("action", name.text), _WHOLE, node)
            self._merged.removed_actions[name.text] = node.span
            self._note_removed({name.text}, node.span)
            for place in places:
                if _is_action(self._slots[place], name.text):
                    self._drop(place, node.span, node)
        elif not self._remove_from_group(word, name, node):
            place, old = self._find(word, name)
            self._drop(place, node.span, node)
            if isinstance(old, tree.Kind):
                self._remove_contents(old, node)

    def _remove_titled(self, timing: str, title: tree.Text, node: tree.Remove) -> None:
        """A trigger with several targets goes from all of them."""
        titles = {
            place: old.title.text
            for place, old in enumerate(self._slots)
            if isinstance(old, tree.Trigger) and old.timing.startswith(timing) and old.title
        }
        self._touch((timing, title.text, "title"), _WHOLE, node)
        if title.text not in titles.values():
            message = f'the game under this variant has no `{timing}` trigger titled "{title.text}"'
            hint = suggestion(title.text, titles.values(), "the titles are") or "name its target instead"
            raise fault(title.span, Code.NOT_IN_BASE, message, hint)
        for place in (place for place, text in titles.items() if text == title.text):
            self._drop(place, node.span, node)

    def _remove_from_group(self, word: str, name: tree.Name | tree.Text, node: tree.Remove) -> bool:
        for place, old in enumerate(self._slots):
            group = old.name if isinstance(old, tree.Enum) else old.group if isinstance(old, tree.Resources) else None
            if group and isinstance(old, tree.Enum | tree.Resources) and word in (group.text, _word(old)):
                kept = tuple(member for member in old.names if member.text != name.text)
                if len(kept) < len(old.names):
                    self._touch(place, name.text, node)
                    self._note_removed({name.text}, node.span)
                    self._slots[place] = old.updated({"names": kept})
                    return True
        return False

    def _remove_contents(self, kind: tree.Kind, node: tree.Remove) -> None:
        names = {kind.name.text}
        for place, member in enumerate(self._slots):
            if isinstance(member, tree.Member | tree.Family) and member.kind.text == kind.name.text:
                names.update(names_in(member))
                self._drop(place, node.span, node)
        for place, link in enumerate(self._slots):
            if isinstance(link, tree.Link) and any(isinstance(n, tree.Name) and n.text in names for n in link.walk()):
                self._slots[place] = None

    def _remove_links(self, node: tree.RemoveLink) -> None:
        for link in one_name_each([node.link]):
            shape = _link_shape(link)
            places = [
                p for p, old in enumerate(self._slots) if isinstance(old, tree.Link) and _link_shape(old) == shape
            ]
            self._touch(shape, _WHOLE, node)
            if not places:
                hint = "write it with the same spaces and the same arrow as the game does"
                raise fault(node.span, Code.NOT_IN_BASE, "the game under this variant has no such link", hint)
            self._slots[places[0]] = None


def _word(node: tree.Declaration) -> str:
    found = identify(node)
    return found[0] if found else ""


def _shape_in_words(shape: tree.Shape) -> str:
    return f"the {shape.word} of `{shape.of.text}`" if shape.of else f"a {shape.word}"


def _is_action(node: tree.Node | None, name: str) -> bool:
    return isinstance(node, tree.Routine) and node.word == "action" and node.name.text == name


def _link_shape(link: tree.Declaration) -> tuple[object, ...]:
    assert isinstance(link, tree.Link)
    ends = [str(space.to_json(spans=False)) for space in link.spaces]
    return (link.both_ways, *(sorted(ends) if link.both_ways[0] else ends))
