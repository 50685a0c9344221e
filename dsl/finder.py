"""Find the file that a game's name or path stands for."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass

from dsl.diagnostics import Code, fault, suggestion
from dsl.source import Provider, Span, twin_in_other_case
from dsl.syntax import tree

SUFFIX = ".rules"


@dataclass(frozen=True)
class Finder:
    provider: Provider
    shipped: Mapping[str, str]

    def written(self, reference: tree.Name | tree.Text) -> str:
        """A reference in a file: a quoted path, or the name of a file beside it or of a shipped game."""
        path = self._located(reference)
        # A link could lead to any file, whose lines would then be quoted in syntax errors.
        if not self.provider.identity(path).lower().endswith(SUFFIX):
            message = f'"{reference.text}" is not a rule file'
            raise fault(reference.span, Code.NO_SUCH_GAME, message, f"its name must end in {SUFFIX}")
        return path

    def _located(self, reference: tree.Name | tree.Text) -> str:
        folder, text = os.path.dirname(reference.span.file), reference.text
        if isinstance(reference, tree.Text):
            path = self.provider.locate(text, reference.span.file)
            # A save names its rules by an absolute path, which is wrong once the two have moved together.
            beside = os.path.join(folder, os.path.basename(path))
            has_moved = (
                not self.provider.exists(path) and beside != reference.span.file and self.provider.exists(beside)
            )
            return beside if has_moved else path
        folders = [folder]
        if os.path.basename(os.path.abspath(folder)) == "scenarios":
            folders.append(os.path.join(folder, os.pardir))
        for path in (os.path.normpath(os.path.join(place, text + SUFFIX)) for place in folders):
            if self.provider.exists(path) and path != os.path.normpath(reference.span.file):
                return path
        for place in folders if text not in self.shipped else ():
            if twin := twin_in_other_case(os.path.join(place, text + SUFFIX)):
                hint = suggestion(text, [twin[: -len(SUFFIX)]])
                raise fault(reference.span, Code.NO_SUCH_GAME, f"there is no game named `{text}`", hint)
        return self._shipped(text, reference.span, f"put {text}{SUFFIX} beside this file, or give a path in quotes")

    def typed(self, reference: str) -> str:
        """A reference from the command line or from Python: a shipped game, a file, or a game's folder."""
        if reference in self.shipped:
            return self.shipped[reference]
        in_folder = os.path.join(reference, os.path.basename(os.path.abspath(reference)) + SUFFIX)
        if reference.lower().endswith(".play"):
            hint = f"`bailli test` and `bailli run` take a playthrough; here, give a game's {SUFFIX} file"
            raise fault(Span(reference), Code.NO_SUCH_GAME, "this is a playthrough, not a game", hint)
        for path in (reference, reference + SUFFIX, in_folder):
            if self.provider.exists(path):
                return os.path.normpath(path)
        if re.fullmatch(r"\w*", reference) and not os.path.isdir(reference):
            return self._shipped(reference, Span(reference or '""'), f"give the path of a {SUFFIX} file")
        return in_folder if os.path.isdir(reference) else reference

    def _shipped(self, name: str, at: Span, otherwise: str) -> str:
        if name not in self.shipped:
            hint = suggestion(name, self.shipped) or f"`bailli list` shows the shipped games; for your own, {otherwise}"
            raise fault(at, Code.NO_SUCH_GAME, f"there is no game named `{name}`", hint)
        return self.shipped[name]
