"""Enter every declared name, before any type or expression is read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from dsl import limits, model
from dsl.check.calls import called_name, with_originals
from dsl.check.scope import Context
from dsl.diagnostics import Code
from dsl.fixes import to_write
from dsl.source import Span
from dsl.syntax import forms, habits, tree
from dsl.syntax.grammar import DECLARATION_WORDS, OPENING_WORDS, YIELDING_WORDS
from dsl.syntax.made_labels import label_of
from dsl.types import NUMBER, Domain


@dataclass
class Declared:
    """Each symbol beside the node that declares it."""

    options: list[tuple[model.Option, tree.Option]] = field(default_factory=list)
    resources: list[tuple[model.Resource, tree.Resources]] = field(default_factory=list)
    storages: list[tuple[model.Storage, tree.Storage]] = field(default_factory=list)
    kinds: list[tuple[Domain, tree.Kind]] = field(default_factory=list)
    fields: list[tuple[model.Field, tree.Field]] = field(default_factory=list)
    members: list[tuple[model.Member, tree.Member]] = field(default_factory=list)
    defines: list[tuple[model.Define, tree.Define]] = field(default_factory=list)
    tables: list[tuple[model.Thresholds, tree.Thresholds]] = field(default_factory=list)
    routines: list[tuple[model.Routine, tree.Routine]] = field(default_factory=list)
    strategies: list[tuple[model.Strategy, tree.Strategy]] = field(default_factory=list)
    automas: list[tuple[model.Define, tree.Automa]] = field(default_factory=list)
    team_key: tree.Expr | None = None


class Symbols:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rules = context.rules
        self._report = context.report
        self._once: dict[str, Span] = {}
        self._may_be_a_variant = False
        self.declared = Declared()

    def enter(self, declarations: Sequence[tree.Declaration]) -> Declared:
        for node in declarations:
            self._declaration(node)
        for member in in_placed_order(
            [node for node in declarations if isinstance(node, tree.Member)], self._misplaced
        ):
            self._member(member)
        for part in self._rules.player.fields.values():
            if isinstance(clash := self._rules.values.get(part.name), model.Resource):
                self._context.duplicate(tree.Name(span=part.span, text=part.name), clash.span)
        self._find_head_procedures()
        self._check_essentials()
        return self.declared

    def _declaration(self, node: tree.Declaration) -> None:
        rules, declared = self._rules, self.declared
        match node:
            case tree.Header():
                if self._only("game", node.name.span):
                    rules.name, rules.span = node.name.text, node.span
                    rules.title = node.title.text if node.title else node.name.text
            case tree.Players():
                if self._only("players", node.span):
                    self._players(node)
            case tree.Rank():
                self._only("rank by", node.span)
            case tree.Strategy():
                strategy = model.Strategy(node.name.text, node.name.span)
                declared.strategies.append((strategy, node))
                if (first := rules.strategies.setdefault(strategy.name, strategy)) is not strategy:
                    self._context.duplicate(node.name, first.span)
            case tree.Automa():
                seat = model.Define(node.name.text, node.name.span)
                declared.automas.append((seat, node))
                rules.formulas.append(seat)
                self._value(node.name, seat)
            case tree.Repetitions():
                self._only("repetitions", node.span)
            case tree.Teams():
                if self._only("teams", node.span):
                    self._teams(node)
            case tree.Option():
                declared.options.append((model.Option(node.name.text, node.name.span), node))
                self._value(node.name, declared.options[-1][0])
            case tree.Resources():
                self._resources(node)
            case tree.Enum():
                enum = Domain(node.name.text, "enum", node.name.span)
                self._value(node.name, enum)
                for name in node.names:
                    enum.members.append(model.Member(name.text, enum, name.span, len(enum.members) + 1))
                    self._value(name, enum.members[-1])
            case tree.Storage():
                self._value(node.name, self._storage(node, None))
            case tree.PlayerState():
                for part in node.parts:
                    self._part(rules.player, part.name, self._storage(part, rules.player))
            case tree.Kind():
                self._kind(node)
            case tree.Define():
                define = model.Define(node.name.text, node.name.span)
                declared.defines.append((define, node))
                rules.formulas.append(define)
                self._value(node.name, define)
            case tree.Thresholds():
                self._thresholds(node)
            case tree.Routine():
                self._routine(node)
            case tree.BaseEdit():
                hint = "to make this file one, start it with `variant NAME of GAME`; in a game, edit the rule itself"
                self._report.add(node.span, Code.MISPLACED, "only a variant can change, replace or remove", hint)
                self._may_be_a_variant = True
            case tree.Member() | tree.Trigger() | tree.Link() | tree.Invariant() | tree.Labels() | tree.Looks():
                pass  # checked later, once the names that they use are all known
            case tree.Include() | tree.Sheet() | tree.Family() | tree.Broken():
                pass  # already read, or already reported
            case _:
                assert_never(node)

    def _only(self, word: str, span: Span) -> bool:
        first = self._once.setdefault(word, span)
        if first is not span:
            note = f"the first is at {first}"
            self._report.add(span, Code.DUPLICATE, f"a game has only one `{word}`", "remove one of the two", note)
        return first is span

    def _value(self, name: tree.Name, symbol: model.Symbol) -> None:
        first = self._rules.values.setdefault(name.text, symbol)
        if first is not symbol:
            self._context.duplicate(name, first.span)

    def _part(self, owner: Domain, name: tree.Name, part: model.Field | model.Storage) -> None:
        first = owner.fields.setdefault(name.text, part)
        if first is not part:
            self._context.duplicate(name, first.span)

    def _players(self, node: tree.Players) -> None:
        if node.most > limits.PLAYERS:
            message = f"this is more than the limit of {limits.PLAYERS} players"
            self._report.add(node.span, Code.LIMIT, message, f"write {limits.PLAYERS} or fewer")
        elif not 1 <= node.fewest <= node.most:
            hint = "start from 1 or more, and put the smaller number first"
            self._report.add(node.span, Code.BAD_CONSTANT, "no number of players fits", hint)
        else:
            self._rules.fewest_players, self._rules.most_players = node.fewest, node.most
            self._rules.players_span = node.span

    def _teams(self, node: tree.Teams) -> None:
        rules = self._rules
        rules.one_team = node.key is None
        if node.key:
            rules.team = model.Define("team", node.span, parameters=[rules.me])
            rules.formulas.append(rules.team)
            self.declared.team_key = node.key

    def _resources(self, node: tree.Resources) -> None:
        rules = self._rules
        group = rules.resource
        if node.group:
            group = Domain(node.group.text, "group", node.group.span, parent=rules.resource)
            self._value(node.group, group)
        if node.supply and (node.private or node.signed):
            message = "a resource with `up to` cannot be private or signed"
            why = "show what the others hold" if node.private else "grow whenever a player goes below zero"
            self._report.add(node.span, Code.MISPLACED, message, f"leave out `up to`: the shared supply would {why}")
        for name in node.names:
            number = len(rules.resources) + 1
            resource = model.Resource(name.text, group, name.span, number, private=node.private, signed=node.signed)
            rules.resources.append(resource)
            rules.resource.members.append(resource)
            if group is not rules.resource:
                group.members.append(resource)
            self.declared.resources.append((resource, node))
            self._value(name, resource)

    def _storage(self, node: tree.Storage, owner: Domain | None) -> model.Storage:
        storage = model.Storage(node.name.text, node.name.span, node.word == "zone", node.secrecy, owner)
        if node.secrecy not in ("public", "hidden") and owner is not self._rules.player:
            secrecy = "private" if node.secrecy == "private" else f"seen by {node.secrecy}"
            hint = "put it under `each player has:`, or make it `hidden` so that nobody sees it"
            self._report.add(
                node.span, Code.MISPLACED, f"`{storage.name}` is {secrecy}, but belongs to no player", hint
            )
        self.declared.storages.append((storage, node))
        self._rules.storages.append(storage)
        return storage

    def _kind(self, node: tree.Kind) -> None:
        name = node.name
        kind = Domain(name.text, "board" if node.shape else "kind", name.span, shape=node.shape and node.shape.word)
        kind.this = model.Local("this", kind, name.span, "member")
        if name.text in DECLARATION_WORDS and kind.is_listed:
            message = f"a kind cannot be named `{name.text}`, since that word starts a declaration"
            self._report.add(name.span, Code.MISPLACED, message, "choose another name")
        self._value(name, kind)
        self.declared.kinds.append((kind, node))
        kind.is_for_each_player, kind.grows = node.for_each_player, bool(node.shape and node.shape.grows)
        for part in node.all_parts:
            if isinstance(part, tree.Storage) and node.for_each_player:
                # It is the player's, with the space as its first index.
                space = tree.Type(span=name.span, written=name, optional=False)
                own = self._storage(part.updated({"indexes": (space, *part.indexes)}), self._rules.player)
                kind.own_parts.append(own)
                self._part(self._rules.player, part.name, own)
            elif isinstance(part, tree.Storage):
                self._part(kind, part.name, self._storage(part, kind))
            else:
                constant = model.Field(part.name.text, part.name.span, owner=kind)
                self.declared.fields.append((constant, part))
                self._rules.formulas.append(constant)
                self._part(kind, part.name, constant)

    def _misplaced(self, member: tree.Member, placing: tree.Placing, known: Iterable[str]) -> None:
        self._report.extend(self._context.unknown(placing.neighbour, member.kind.text, known).diagnostics)

    def _add_member(self, kind: Domain, node: tree.Member) -> None:
        name, label, copies = node.name, label_of(node), node.copies
        if copies is not None and not 1 <= copies <= limits.SPACES - len(kind.members):
            code, hint = Code.LIMIT if copies else Code.BAD_CONSTANT, f"a kind has up to {limits.SPACES:,} members"
            self._report.add(name.span, code, f"`{name.text}` cannot have {copies:,} copies", hint)
            copies = 1
        added = [model.Member(name.text, kind, name.span, len(kind.members) + 1, label)]
        if copies:
            first = len(kind.members)
            added = [
                model.Member(f"{name.text}[{n}]", kind, name.span, first + n, label, name.text)
                for n in range(1, copies + 1)
            ]
        kind.members += added
        self._context.made_of |= dict.fromkeys(added, node.made_of) if node.made_of else {}
        self.declared.members += [(member, node) for member in added]
        if kind.shape == "links" and (twin := self._rules.values.get(name.text)):
            hint = "for parallel links, write `times 2` or a column `times`; or give one a name, with `from` and `to`"
            self._report.add(
                name.span, Code.DUPLICATE, f"`{name.text}` is declared twice", hint, f"the first is at {twin.span}"
            )
        self._value(name, model.Copies(name.text, name.span, added) if copies else added[0])

    def _member(self, node: tree.Member) -> None:
        context, kind = self._context, self._rules.values.get(node.kind.text)
        if isinstance(kind, Domain) and kind.is_listed:
            context.note_use(node.kind, kind.span)
            self._add_member(kind, node)
            return
        if kind is None and (meant := habits.declaration_word(node.kind.text)):
            message = f"`{node.kind.text}` has no meaning here"
            hint = to_write(f"did you mean `{meant}`?", meant, otherwise=forms.reading(forms.DECLARATIONS[meant]))
            self._report.add(node.kind.span, Code.UNKNOWN_NAME, message, hint)
        elif kind is None and node.kind.text in YIELDING_WORDS and not context.is_doubtful(node.kind.text):
            hint = forms.reading(forms.DECLARATIONS[node.kind.text])
            self._report.add(node.span, Code.SYNTAX, f"this `{node.kind.text}` line is not complete", hint)
        elif kind is None:
            kinds = [domain.name for domain in self._rules.domains if domain.this]
            self._report.extend(context.unknown(node.kind, "kind", [*kinds, *OPENING_WORDS]).diagnostics)
        else:
            message = f"`{node.kind.text}` cannot have members written out"
            hint = "only a `kind`, a `graph` and a board of `links` list their members"
            self._report.add(node.kind.span, Code.TYPE, message, hint)
        if context.doubtful is not None:
            context.doubtful |= {name.text for name in node.walk() if isinstance(name, tree.Name)}

    def _thresholds(self, node: tree.Thresholds) -> None:
        table = model.Thresholds(node.name.text, node.name.span)
        table.parameters = [model.Local("number", NUMBER, node.name.span, "parameter")]
        if node.rows[0].body is not None:
            parameters = [model.Parameter(table.parameters[0])]
            table.routine = self._context.register(model.Routine("thresholds", table.name, table.span, 0, parameters))
        self.declared.tables.append((table, node))
        self._rules.formulas.append(table)
        self._value(node.name, table)
        if node.original:
            self._thresholds(node.original)

    def _routine(self, node: tree.Routine) -> None:
        routine = self._context.register(model.Routine(node.word, node.name.text, node.name.span))
        self.declared.routines.append((routine, node))
        if node.alongside:
            self._context.companions.setdefault(node.alongside.text, []).append(routine)
        if node.word in ("setup", "play", "scoring"):
            if self._only(node.word, node.name.span):
                self._rules.stages[node.word] = routine
        elif (first := self._rules.routines.setdefault(routine.name, routine)) is not routine:
            self._context.duplicate(node.name, first.span)

    def _find_head_procedures(self) -> None:
        """Those with a `require` or a `pay`, and those that do nothing but call them."""
        procedures = {r: list(with_originals(node.body)) for r, node in self.declared.routines if r.word == "procedure"}
        for routine, steps in procedures.items():
            routine.all_head = any(isinstance(step, tree.Require | tree.Pay) for step in steps)
        for _ in range(limits.CALL_DEPTH):
            found = False
            for routine, steps in procedures.items():
                called = [self._rules.routines.get(called_name(s) or "") for s in steps if not isinstance(s, tree.Let)]
                if not routine.all_head and called and all(callee and callee.all_head for callee in called):
                    routine.all_head = found = True
            if not found:
                break

    def _check_essentials(self) -> None:
        lines = {"game": 'game my_game "My game"', "players": "players 2 to 4", "play": "play:"}
        for word, line in {} if self._may_be_a_variant else lines.items():
            misspelt = any(fix.edits[0].text == word for found in self._report.diagnostics for fix in found.fixes[:1])
            if word not in self._once and not self._context.is_doubtful(word) and not misspelt:
                message = f"the rules have no `{word}`"
                at, hint = self._rules.span, f"add a line such as `{line}`"
                if word == "play" and (routine := self._rules.routines.get(word)):
                    at, words = routine.span, replace(routine.span, column=1)
                    hint = to_write(f"write `play:`, without `{routine.word}`", word, at=words, otherwise=hint)
                self._report.add(at, Code.MISSING, message, hint)


def in_placed_order(
    members: list[tree.Member], misplaced: Callable[[tree.Member, tree.Placing, Iterable[str]], None]
) -> list[tree.Member]:
    """In the order declared, but for those that say where they go. `misplaced` hears of a neighbour that is unknown."""
    order = list(members)
    for member in members:
        if placing := member.placing:
            others = [other for other in order if other is not member]
            names = [other.name.text if other.kind.text == member.kind.text else "" for other in others]
            if placing.neighbour.text not in names:
                misplaced(member, placing, filter(None, names))
                continue
            place = names.index(placing.neighbour.text) + (placing.side == "after")
            order = [*others[:place], member, *others[place:]]
    return order
