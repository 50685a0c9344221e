"""Turn a seat's view into panels, spaces, cards and tokens. It is given no state, so it can draw no secret."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from bailli.scene import board_layout, maps, own_boards
from bailli.scene.palette import Drawing, Palette
from bailli.scene.roles import ends_of
from dsl import model
from dsl.looks import is_a_measure
from dsl.types import BUNDLE, FLAG, Bounded, Domain, Pair, Type, required
from interpreter.secrecy import is_public

_LONGEST_SCALE = 40
_NARROWEST_SCALE = 4
_MOST_RESOURCES = 10  # in a game with more resources, a player shows only those held
_BLANK: Drawing = {"words": [], "brief": [], "printed": []}
_SEAT_SHAPES = ("disc", "figure", "hut", "banner")
_MOST_CARDS_LAID_OUT = 12

Measure = Callable[[model.Define, int], int | None]


class Scene:
    """`wanted` has the keys of things that must be in sight. `measure` works out a define that `show` names."""

    def __init__(
        self, palette: Palette, view: dict[str, Any], wanted: Collection[str] = (), measure: Measure | None = None
    ) -> None:
        self._palette, self._view, self._rules = palette, view, palette.rules
        self._wanted, self._measure = wanted, measure
        self._storages = [storage for storage in self._rules.storages if not palette.hint(storage.name, "omit")]
        self._boards = sorted(filter(self._is_drawn, self._rules.domains), key=self._lateness)
        self._storages = [s for s in self._storages if not own_boards.is_on_a_board(s) and not self._is_bookkeeping(s)]
        self._standing: dict[str, list[Drawing]] = {}  # by the key of a space, what other things put there
        self._standing_for: dict[int, dict[str, list[Drawing]]] = {}  # the same, by seat, on a player's own board

    def _is_drawn(self, domain: Domain) -> bool:
        hint = self._palette.hint
        # The cards of a deck show their state where they lie.
        is_a_deck = len(domain.members) > _MOST_CARDS_LAID_OUT and any(
            s.is_zone and s.type is domain for s in self._rules.storages
        )
        has_state = any(storage.owner is domain for storage in self._storages) and (not is_a_deck or ends_of(domain))
        is_wanted = (
            domain.word == "board" or has_state or hint(domain.name, "width") or domain in self._palette.roles.stocks
        )
        return bool(is_wanted) and domain is not self._rules.player and not hint(domain.name, "omit")

    def _lateness(self, domain: Domain) -> tuple[bool, bool]:
        """Boards come first, and stocks last."""
        return domain.word != "board", domain in self._palette.roles.stocks

    def _is_bookkeeping(self, storage: model.Storage) -> bool:
        palette, board = self._palette, storage.type
        if storage in palette.roles.tags or (
            storage in palette.roles.for_scoring and (storage.is_zone or not self._view["is_over"])
        ):
            return True
        if not (storage.is_zone and not storage.keys and isinstance(board, Domain) and board in palette.roles.tiles):
            return False
        # A list of the spaces that have a tile says nothing that the board does not.
        states = self._view["kinds"].get(board.name, {}).items()
        laid = {name for name, state in states if state.get(palette.roles.tiles[board].var.name)}
        return storage.name not in palette.looks and set(self._view["state"][storage.name]["items"] or ()) == laid

    def drawn(self, partners: Mapping[int, tuple[str, str]] | None = None) -> Drawing:
        panels: dict[str, Drawing] = {}
        status: list[Drawing] = []
        for index, storage in enumerate(self._storages):
            if self._is_scale(storage):
                panels[storage.name] = self._scale(storage)
            elif storage.owner is None and storage.name in self._view["state"]:
                data = self._view["state"][storage.name]
                if storage.is_zone or self._palette.hint(storage.name, "width"):
                    holds_one = not storage.is_zone or self._palette.binding.capacity(storage) == 1
                    piles = list(self._piles(storage, data))
                    panels[storage.name] = {"type": "zone", "piles": piles, "holds_one": holds_one}
                elif not self._stands(storage, data, self._palette.token(storage.name, self._label(storage), index)):
                    status += self._facts(storage, data)
        status += self._supplies()
        players = [self._player(seat, data) for seat, data in enumerate(self._view["players"], 1)]
        for seat, (label, names) in (partners or {}).items():
            players[seat]["tokens"].insert(0, {"text": label, "value": names})
        self._add_signposts()
        framed = {domain.name: list(self._panels_of(domain)) for domain in self._boards}
        maps.join(self._palette, framed)
        framed |= {name: [self._framed(name, panel)] for name, panel in panels.items()}
        placed = [name for name in self._palette.looks if name in framed and self._palette.hint(name, "width")]
        ordered = [panel for name in dict.fromkeys([*placed, *framed]) for panel in framed[name]]
        return {"panels": ordered, "status": status, "players": players, "icons": self._palette.icons}

    def _framed(self, name: str, panel: Drawing) -> Drawing:
        palette, title = self._palette, self._palette.hint(name, "title")
        kind = self._rules.values.get(name) if panel["type"] == "kind" else None
        plural = palette.vocabulary.noun(kind, plural=True) if isinstance(kind, Domain) else None
        is_plural = panel["type"] in ("kind", "grid", "hex")
        return panel | {
            "key": f"zone:{name}",
            "title": palette.translated(title) if title else palette.title(name, plural, plural=is_plural),
            "width": palette.hint(name, "width"),
            "picture": palette.picture(name),
            "colour": palette.hint(name, "colour"),
            "words": palette.about(name),
        }

    def _supplies(self) -> Iterator[Drawing]:
        """What is left of each limited resource."""
        palette, left = self._palette, {}
        for resource in self._rules.resources:
            supply = palette.binding.supply(resource)
            if supply is not None and not resource.private and not palette.hint(resource.name, "omit"):
                left[resource.name] = supply - sum(p["resources"][resource.name] for p in self._view["players"])
        yield from [{"text": palette.wording.phrase("Supply")}, *palette.bundle(left)] if left else ()

    def _label(self, storage: model.Storage) -> str:
        return self._palette.label(storage.name)

    def _entries(self, storage: model.Storage, data: Any) -> Iterator[tuple[list[tuple[int | str, Type]], Any]]:
        """Each value of a var or zone, with its indexes."""
        entries: list[tuple[list[tuple[int | str, Type]], Any]] = [([], data)]
        for type in storage.keys[storage.owner is not None :]:
            numbers = self._palette.numbers(type) if isinstance(type, Domain) else {}
            entries = [
                ([*keys, (numbers.get(key, key), type)], inner) for keys, held in entries for key, inner in held.items()
            ]
        return iter(entries)

    def _indexes(self, keys: list[tuple[int | str, Type]]) -> str:
        return " ".join(key if isinstance(key, str) else self._palette.spoken(key, type) for key, type in keys)

    def _stands(self, storage: model.Storage, data: Any, token: Drawing, seat: int = 0) -> bool:
        """A var that names a space is a piece on that space."""
        type = required(storage.type)
        if storage.is_zone or isinstance(data, dict) or not isinstance(type, Domain) or type not in self._boards:
            return False
        if type.word != "board" or (type.is_for_each_player and not seat):
            return False
        if data is not None:
            standing = self._standing_for.setdefault(seat, {}) if type.is_for_each_player else self._standing
            piece = token | {"large": True, "words": self._palette.about(storage.name)}
            standing.setdefault(f"{type.name}:{data}", []).append(piece)
        return True

    def _add_signposts(self) -> None:
        """A fixed field that names a space, and has a symbol, is marked on that space."""
        palette = self._palette
        for domain in self._boards:
            if not domain.grows and any(palette.hint(name, "symbol") for name in domain.fields):
                for number in palette.numbers(domain).values():
                    for name, value, type in palette.constants(number, domain):
                        if value and isinstance(type, Domain) and type.shape and (sign := palette.hint(name, "symbol")):
                            post = {"text": sign, "value": palette.spoken(number, domain)}
                            self._standing.setdefault(palette.key(value, type), []).append(post)

    # Values

    def _facts(self, storage: model.Storage, data: Any) -> Iterator[Drawing]:
        """A var as a label and its value."""
        palette, type = self._palette, required(storage.type)
        for keys, value in self._entries(storage, data):
            label = f"{self._label(storage)} {self._indexes(keys)}".strip()
            if value is None or value is False or (not value and (keys or type is BUNDLE)):
                continue
            index, domain = keys[0] if len(keys) == 1 else ("", FLAG)
            piece = palette.member_name(index, domain) if isinstance(index, int) and isinstance(domain, Domain) else ""
            if type is FLAG:
                yield {"text": f"✓ {label}"}
            elif type is BUNDLE:
                yield from [{"text": label}, *palette.bundle(value)]
            elif isinstance(type, Domain):
                spoken = palette.spoken(palette.numbers(type)[value], type)
                yield {"text": "" if label.lower() in spoken.lower().split() else label, "value": spoken}
            elif isinstance(type, Pair):
                halves = zip(value, type.halves, strict=True)
                pair = [palette.numbers(of)[half] if isinstance(of, Domain) else half for half, of in halves]
                yield {"text": label, "value": palette.spoken(pair, type)}
            elif shaped := next((name for name in (storage.name, piece) if palette.hint(name, "shape")), None):
                title = palette.label(shaped, plural=palette.wording.catalogue.is_plural(value))
                yield palette.token(shaped, label if keys and shaped == storage.name else title, 0) | {"count": value}
            else:
                yield {"text": label, "value": str(value)} | (
                    {"is_a_die": True} if storage in palette.roles.dice.values() else {}
                )

    def _piles(
        self, storage: model.Storage, data: Any, seat: int | None = None, *, is_nested: bool = False
    ) -> Iterator[Drawing]:
        palette, type = self._palette, required(storage.type)
        for keys, held in self._entries(storage, data):
            if not storage.is_zone:
                held = {"size": int(held is not None), "items": [] if held is None else [held]}
            pile: Drawing = {"title": self._indexes(keys), "size": held["size"], "cards": [], "tokens": []}
            pile |= {"is_hidden": held["items"] is None, "slots": self._slots(storage.name, [])}
            pile["zone"] = storage.name if seat in (None, self._view["seat"]) else f"{storage.name}.{seat}"
            seen = {card["place"]: card["item"] for card in held.get("seen", ())}
            for item in held["items"] or map(seen.get, range(1, max(seen, default=0) + 1)):
                if item is None:
                    pile["cards"].append(self._unseen(1))
                elif type is self._rules.player and not seen:
                    pile["tokens"].append(palette.seat_token(palette.numbers(self._rules.player)[item], storage.name))
                elif isinstance(type, Domain) and type is not self._rules.player:
                    # A card in a pile carries what lies on it. One level is enough, and a card may hold itself.
                    state = {} if is_nested or type.shape else self._view["kinds"].get(type.name, {}).get(item, {})
                    storages = [s for s in self._storages if s.owner is type and s.name in state]
                    pile["cards"].append(self._space(palette.numbers(type)[item], type, storages, state))
                else:
                    pile["cards"].append({"key": f"number:{item}", "name": str(item), "is_plain": True, **_BLANK})
            if seen and max(seen) < held["size"]:
                pile["cards"].append(self._unseen(held["size"] - max(seen)))
            yield pile

    def _unseen(self, count: int) -> Drawing:
        """Stands for the cards between or below those that the viewer has looked at."""
        return {"key": "unseen", "name": self._palette.wording.phrase("{} unseen", count), "is_plain": True, **_BLANK}

    def _slots(self, name: str, constants: list[tuple[str, Any, Type]]) -> int:
        slots = self._palette.hint(name, "slots", 0)
        found = next((value for field, value, _ in constants if field == slots), slots)
        return min(found, 100) if isinstance(found, int) else 0

    def _player(self, seat: int, data: Drawing) -> Drawing:
        palette = self._palette
        held = {name: count for name, count in data["resources"].items() if not palette.hint(name, "omit")}
        held = {name: count for name, count in held.items() if count or len(held) <= _MOST_RESOURCES}
        facts, piles = [], []
        for storage in self._storages:
            if storage.owner is self._rules.player and storage.name in data["state"] and not self._is_scale(storage):
                value = data["state"][storage.name]
                if storage.is_zone:
                    for pile in self._piles(storage, value, seat - 1):
                        piles.append(pile | {"title": f"{self._label(storage)} {pile['title']}".strip()})
                elif not self._stands(storage, value, palette.seat_token(seat, storage.name, "figure"), seat):
                    colour = palette.seat_token(seat)["colour"]
                    own = {"colour": colour, "symbol": ""} if palette.hint(storage.name, "shape") else {}
                    facts += [fact | own for fact in self._facts(storage, value)]
        amounts = [
            token | {"named": not palette.hint(name, "symbol")}
            for name, token in zip(held, palette.bundle(held), strict=True)
        ]
        return {
            "key": palette.key(seat, self._rules.player),
            "name": palette.wording.seat(seat),
            "token": palette.seat_token(seat),
            "tokens": amounts + facts,
            "piles": [pile for pile in piles if pile["size"]],
        }

    # Scales: a bounded number as a marker on a row of steps

    def _is_scale(self, storage: model.Storage) -> bool:
        if storage.is_zone or not is_public(storage) or not isinstance(storage.type, Bounded):
            return False
        low, high = self._palette.binding.interval(storage.type)
        fits = high - low <= _LONGEST_SCALE and storage.owner in (None, self._rules.player)
        return fits and bool(self._palette.hint(storage.name, "width", 0) >= _NARROWEST_SCALE)

    def _scale(self, storage: model.Storage) -> Drawing:
        palette = self._palette
        low, high = palette.binding.interval(storage.type)
        holders = [(palette.token(storage.name, self._label(storage), 0), self._view["state"])]
        if storage.owner:
            holders = [
                (palette.seat_token(n, storage.name), p["state"]) for n, p in enumerate(self._view["players"], 1)
            ]
        rows: dict[str, Drawing] = {}
        for token, state in holders:
            for keys, value in self._entries(storage, state[storage.name]):
                if (title := self._indexes(keys)) not in rows:
                    index, domain = keys[0] if len(keys) == 1 else ("", FLAG)
                    face, name = None, storage.name
                    if isinstance(index, int) and isinstance(domain, Domain):
                        face, name = palette.face(index, domain), palette.member_name(index, domain)
                    captions = dict(enumerate(palette.captions(name), low)) | palette.marks(storage.name)
                    steps = [{"caption": captions.get(n, str(n)), "tokens": []} for n in range(low, high + 1)]
                    heading = palette.translated(palette.hint(name, "says", title))
                    rows[title] = {"title": heading, "face": face, "steps": steps}
                rows[title]["steps"][value - low]["tokens"].append(token)
        return {"type": "scale", "rows": list(rows.values())}

    # Boards, and kinds whose members hold state

    def _panels_of(self, domain: Domain) -> Iterator[Drawing]:
        """If each player has the board, the viewer's own is the one to click on."""
        palette = self._palette
        if not domain.is_for_each_player:
            storages = [storage for storage in self._storages if storage.owner is domain]
            yield self._framed(domain.name, self._board(domain, storages, self._view["kinds"].get(domain.name, {})))
            return
        storages = [storage for storage in own_boards.storages_of(domain) if not palette.hint(storage.name, "omit")]
        for seat, player in enumerate(self._view["players"]):
            standing = self._standing_for.get(seat + 1, {})
            panel = self._framed(domain.name, self._board(domain, storages, own_boards.states_of(domain, player)))
            for space in panel["spaces"]:
                space["standing"] = [*space["standing"], *standing.get(space["key"], [])]
            for thing in (panel, *panel["spaces"]) if seat != self._view["seat"] else ():
                thing["key"] += f".{seat}"
            yield panel | {"title": palette.wording.phrase("{}: {}", palette.title(domain.name), player["name"])}

    def _board(self, domain: Domain, storages: list[model.Storage], states: Drawing) -> Drawing:
        palette = self._palette
        spaces = {}
        numbers = palette.numbers(domain)
        for name in states if domain.grows else numbers:
            number, state = numbers[name], states.get(name, {})
            is_gone = any(palette.hint(field, "supply") and not value for field, value in state.items())
            if not is_gone and not palette.hint(palette.member_name(number, domain), "omit"):
                spaces[number] = self._space(number, domain, [s for s in storages if s.name in state], state)
        if palette.roles.is_a_table_top(domain):
            spaces = self._in_use(domain, spaces)
        held = (required(storage.type) for storage in storages if not storage.is_zone)
        holds_cards = any(isinstance(type, Domain) and type.word == "kind" for type in held)
        return board_layout.arranged(palette, domain, spaces) | {"holds_cards": holds_cards}

    def _in_use(self, grid: Domain, spaces: dict[int, Drawing]) -> dict[int, Drawing]:
        """Of a table top, only the part in use is drawn."""
        board = self._palette.binding.board(grid)
        used = [n for n, at in spaces.items() if at["card"] or at["tokens"] or at["standing"]]
        near = {other for number in used for other in board.neighbours(number)}
        kept = {*used, *near, *(number for number, at in spaces.items() if at["key"] in self._wanted)}
        return {number: space for number, space in spaces.items() if number in kept} if used else spaces

    def _space(self, number: int, domain: Domain, storages: list[model.Storage], state: Drawing) -> Drawing:
        palette, player = self._palette, self._rules.player
        face = palette.face(number, domain)
        space: Drawing = face | {"tokens": [], "standing": self._standing.get(face["key"], []), "card": None}
        if palette.hint(domain.name, "slots"):
            space["slots"] = self._slots(domain.name, palette.constants(number, domain))
        seat_vars = [storage for storage in storages if required(storage.type) is player]
        tiles = palette.roles.tiles.get(domain)
        for storage in storages:
            if tiles and tiles.turns and storage.name == tiles.turns.name:
                space["turns"] = state[storage.name]
                continue
            type, data, tokens = required(storage.type), state[storage.name], space["tokens"]
            shape = _SEAT_SHAPES[seat_vars.index(storage) % len(_SEAT_SHAPES)] if storage in seat_vars else "disc"
            if storage.is_zone:
                for pile in self._piles(storage, data, is_nested=True):
                    tokens += pile["tokens"] + [{"text": card["name"]} for card in pile["cards"]]
                    if pile["is_hidden"] and pile["size"]:
                        tokens.append({"text": self._label(storage), "value": str(pile["size"])})
            elif storage.keys[1:] == [player] and all(isinstance(count, int) for count in data.values()):
                for seat, count in enumerate(data.values(), 1):
                    tokens += palette.repeated(palette.seat_token(seat, storage.name, "block"), int(count))
            elif isinstance(type, Domain) and isinstance(data, str):
                value = palette.numbers(type)[data]
                name, is_a_piece = (
                    palette.member_name(value, type),
                    domain.is_grid and not (tiles and type is tiles.kind),
                )
                if type is player:
                    tokens.append(palette.seat_token(value, storage.name, shape))
                elif type.word == "kind" and not (space["card"] or is_a_piece or palette.hint(name, "shape")):
                    space["card"] = palette.face(value, type, domain.name)
                elif domain.word == "kind" and type.word == "enum" and name not in palette.looks:
                    tokens.append({"text": palette.spoken(value, type)})
                elif not palette.hint(name, "omit"):
                    shape = "block" if (type.parent or type) is self._rules.resource else "disc"
                    token = palette.token(name, palette.spoken(value, type), value - 1, shape)
                    figure = {} if any("figure" in other for other in tokens) else self._figure(name, number)
                    tokens.append(self._piece(storage, token, state) | figure)
            elif isinstance(type, Pair) and player in type.halves and isinstance(data, list):
                tokens.append(self._owned_pair(storage, type, data))
            elif isinstance(data, int) and palette.hint(storage.name, "supply"):
                tokens += [{"text": f"\N{MULTIPLICATION SIGN}{data}"}] * (data > 1)
            elif data:
                tokens += self._facts(storage, data)
        space["tokens"] += [{"text": name, "value": str(n)} for name, n in self._measures(domain.name, number)]
        return space

    def _measures(self, name: str, space: int) -> Iterator[tuple[str, int]]:
        for define in filter(is_a_measure, map(self._rules.values.get, self._palette.hints(name, "show"))):
            if self._measure and (value := self._measure(define, space)) is not None:
                yield self._palette.label(define.name), value

    def _figure(self, member: str, space: int) -> Drawing:
        return next(({"figure": {"text": name, "value": str(n)}} for name, n in self._measures(member, space)), {})

    def _owned_pair(self, storage: model.Storage, type: Pair, data: list[Any]) -> Drawing:
        """A player's piece, with what it stands on or for."""
        palette, at = self._palette, type.halves.index(self._rules.player)
        token = palette.seat_token(palette.numbers(self._rules.player)[data[at]], storage.name, "figure")
        of, other = type.halves[1 - at], data[1 - at]
        said = palette.spoken(palette.numbers(of)[other] if isinstance(of, Domain) else other, of)
        return token | {"title": f"{token['title']} ({said})", "badge": said[:1].upper()}

    def _piece(self, storage: model.Storage, token: Drawing, state: Drawing) -> Drawing:
        owner = state.get(self._palette.hint(storage.name, "tint", ""))
        if isinstance(owner, str) and (seat := self._palette.numbers(self._rules.player).get(owner)):
            own = self._palette.seat_token(seat)
            return token | {"colour": own["colour"], "badge": own["symbol"], "title": f"{token['title']}: {owner}"}
        return token
