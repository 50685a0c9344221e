"""Compare JSON with the types of a TypeScript declaration file, in Python, so that the tests need no Node."""

from lark import Lark, Tree

# Only what payloads.d.ts needs. Any other syntax is an error, and so is any other name, such as `any`.
GRAMMAR = r"""
    start: (interface | alias)*
    interface: "export" "interface" NAME ["extends" NAME] object
    alias: "export" "type" NAME "=" type ";"
    ?type: term | term ("|" term)+ -> union
    ?term: NAME -> name
         | STRING -> literal
         | term "[" "]" -> list
         | "[" (type ("," type)*)? "]" -> tuple
         | "Record<string," type ">" -> record
         | "(" type ")"
         | object
    object: "{" field (";" field)* ";"? "}"
    field: (NAME | STRING) [OPTIONAL] ":" type
    OPTIONAL: "?"
    NAME: /(?!Record<)\w+/
    STRING: /"[^"]*"/
    %ignore /\s+|\/\/.*|\/\*[\s\S]*?\*\//
"""
BUILT_IN = {
    "string": lambda value: type(value) is str,
    "number": lambda value: type(value) in (int, float),
    "boolean": lambda value: type(value) is bool,
    "true": lambda value: value is True,
    "null": lambda value: value is None,
    "never": lambda value: False,
}


class Mismatch(AssertionError):
    pass


def _part(node, *, is_absent=False):
    """What is seen or not: a stretch of the file, or the absence of the optional field that it declares."""
    return node.meta.start_pos, node.meta.end_pos, is_absent


def _fields(node):
    """Of an object type, by name."""
    return {field.children[0].strip('"'): field for field in node.children}


class Declarations:
    """`check` refuses a value that is not declared, and `unseen` lists what is declared but was in no value."""

    def __init__(self, text):
        self._text, self._types, self._seen = text, {}, set()
        self._tree = Lark(GRAMMAR, parser="lalr", propagate_positions=True).parse(text)
        for declaration in self._tree.children:
            name, *base, node = declaration.children
            inherited = self._types[base[0]].children if any(base) else []
            self._types[name] = Tree(node.data, inherited + node.children, node.meta)

    def field_names(self, name, *path):
        return list(_fields(self._find(name, *path)))

    def check(self, value, name, *path):
        """Against the type `name`, or the field of it that `path` leads to."""
        self._seen |= set(self._parts_used(self._find(name, *path), value, " ".join([name, *path])))

    def _find(self, name, *path):
        node = self._types[name]
        for step in path:
            field = _fields(node)[step]
            self._seen |= {_part(node), _part(field)}
            node = field.children[-1]
        return node

    def unseen(self):
        bodies = (declaration.children[-1] for declaration in self._tree.children)
        for node in (node for body in bodies for node in body.iter_subtrees_topdown()):
            if node.data == "object":
                continue  # its fields say more
            optional = node.data == "field" and node.children[1]
            for is_absent in (False, True) if optional else (False,):
                text = self._source(node)
                if _part(node, is_absent=is_absent) not in self._seen and text != "never":
                    yield f"line {node.meta.line}: `{text}` is never {'absent' if is_absent else 'seen'}"

    def _source(self, node):
        return self._text[node.meta.start_pos : node.meta.end_pos].partition("\n")[0]

    def _parts_used(self, node, value, path):
        yield _part(node)
        match node.data, node.children, value:
            case "name", [name], _ if name not in BUILT_IN:
                yield from self._parts_used(self._types[name], value, path)
            case "name", [name], _ if BUILT_IN[name](value):
                pass
            case "literal", [text], str() if text == f'"{value}"':
                pass
            case "union", alternatives, _:
                yield from self._first_that_fits(alternatives, value, path)
            case "list", [item], list():
                for index, inner in enumerate(value):
                    yield from self._parts_used(item, inner, f"{path}[{index}]")
            case "tuple", items, list() if len(items) == len(value):
                for index, item in enumerate(items):
                    yield from self._parts_used(item, value[index], f"{path}[{index}]")
            case "record", [item], dict():
                for name, inner in value.items():
                    yield from self._parts_used(item, inner, f"{path}.{name}")
            case "object", _, dict():
                yield from self._fields_used(_fields(node), value, path)
            case _:
                raise Mismatch(f"{path} is {value!r:.60}, not `{self._source(node)}`")

    def _first_that_fits(self, alternatives, value, path):
        reasons = []
        for alternative in alternatives:
            try:
                return list(self._parts_used(alternative, value, path))
            except Mismatch as reason:
                reasons.append(str(reason))
        raise Mismatch("\n".join(reasons))

    def _fields_used(self, declared, value, path):
        if undeclared := value.keys() - declared.keys():
            raise Mismatch(f"{path}.{min(undeclared)} is not declared")
        for name, field in declared.items():
            _, optional, inner = field.children
            yield _part(field, is_absent=name not in value)
            if name in value:
                yield from self._parts_used(inner, value[name], f"{path}.{name}")
            elif not optional:
                raise Mismatch(f"{path}.{name} is missing")
