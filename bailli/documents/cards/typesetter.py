"""Turn pages into a PDF or pictures with Typst. A designer's text reaches it as data, and is never read as markup."""

import functools
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, Literal

import pypdf
import typst
from pypdf.generic import NameObject

from bailli.documents.cards.faces import Face
from bailli.documents.cards.marks import Mark, Page
from dsl import model, pictures
from dsl.source import Unreadable

_MARKS_AT_ONCE = 250  # so that progress shows, Ctrl-C works, and memory stays low
_TINT = re.compile(r"var\(--tint, (#\w+)\)")


class Typesetter:
    """It works in `folder`, and Typst can read nothing outside that.

    It notes the faces whose text did not fit, the pictures that are damaged, and the letters that no font has.
    """

    def __init__(self, folder: Path, rules: model.Rules, language: str, *, is_low_ink: bool) -> None:
        self._folder, self._rules = folder, rules
        self._settings = {"language": language[:2].lower(), "is_low_ink": is_low_ink}
        self._fonts = typst.Fonts()
        self._template = resources.files(__package__).joinpath("pages.typ").read_text(encoding="utf-8")
        self._pictures: dict[object, str | None] = {}
        self._letters: set[str] = set()
        self.unfit: dict[Face, None] = {}
        self.damaged: set[str] = set()

    def pdf(self, pages: Sequence[Page], title: str, advance: Callable[[int], None]) -> bytes:
        whole = pypdf.PdfWriter()
        for batch in _batches(pages):
            whole.append(io.BytesIO(self._typeset(batch, "pdf")))
            advance(len(batch))
        if any(isinstance(key, str) for key in self._pictures):
            whole.compress_identical_objects()  # each batch has its own copy of a picture
        whole.add_metadata({"/Title": title, "/Producer": "bailli"})
        whole.create_viewer_preferences()[NameObject("/PrintScaling")] = NameObject("/None")
        whole.write(buffer := io.BytesIO())
        return buffer.getvalue()

    def png(self, page: Page, pixels: tuple[int, int]) -> bytes:
        return self._typeset([page], "png", pixels)

    def _typeset(
        self, pages: Sequence[Page], format: Literal["pdf", "png"], pixels: tuple[int, int] | None = None
    ) -> bytes:
        faces = list(dict.fromkeys(m.face for p in pages for mark in p.marks for m in mark.with_parts() if m.face))
        try:
            return self._compiled(pages, faces, format, pixels)
        except typst.TypstError:
            if not self._drop_damaged({face.file for face in faces if face.file}):
                raise
        return self._compiled(pages, faces, format, pixels)

    def _compiled(
        self, pages: Sequence[Page], faces: list[Face], format: Literal["pdf", "png"], pixels: tuple[int, int] | None
    ) -> bytes:
        numbers = {face: number for number, face in enumerate(faces)}

        def plain(mark: Mark) -> dict[str, Any]:
            return mark._asdict() | {"face": mark.face and numbers[mark.face], "parts": [*map(plain, mark.parts)]}

        drawn = [{"size": page.size, "marks": [*map(plain, page.marks)]} for page in pages]
        data = {**self._settings, "pixels": pixels, "faces": [*map(self._plain_face, faces)], "pages": drawn}
        text = json.dumps(data, ensure_ascii=False)
        self._letters.update(text)
        compiler = self._compiler(self._template, text)
        result = compiler.compile(format=format, ppi=72, pdf_tags=False)
        unfit = json.loads(compiler.query("<unfit>", field="value"))
        self.unfit |= dict.fromkeys(faces[number] for number in unfit)
        return result[0] if isinstance(result, list) else result or b""

    def _compiler(self, source: str, data: str) -> typst.Compiler:
        (path := self._folder / "main.typ").write_text(source, encoding="utf-8")
        return typst.Compiler(path, self._folder, self._fonts, sys_inputs={"data": data})

    def _plain_face(self, face: Face) -> dict[str, Any]:
        def longest(text: str) -> list[str]:
            return sorted(re.split("[ \n]", text), key=len)[-2:]

        picture = self._own(face.file) if face.file else self._ours(face.picture, face.colour) if face.picture else None
        words = {"name": longest(face.name), "lines": longest(face.text)}
        return face._asdict() | {"picture": picture, "file": bool(face.file and picture), "longest_words": words}

    def _own(self, path: str) -> str | None:
        """It is kept with no suffix, so that Typst goes by what the file holds."""
        if path not in self._pictures:
            try:
                self._keep(path, pictures.read(path, self._rules))
            except Unreadable:
                self._pictures[path] = None
        return self._pictures[path]

    def _ours(self, name: str, tint: str | None) -> str | None:
        if (name, tint) not in self._pictures:
            style, symbols = _artwork()
            style = _TINT.sub(lambda found: tint or found[1], style)
            body = f'<style>{style}</style><defs>{symbols}</defs><use href="#picture-{name}"/>'
            self._keep(
                (name, tint), f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 50">{body}</svg>'.encode()
            )
        return self._pictures[name, tint]

    def _keep(self, key: object, data: bytes) -> None:
        self._pictures[key] = name = f"/picture_{len(self._pictures)}"
        self._folder.joinpath(name[1:]).write_bytes(data)

    def _drop_damaged(self, paths: set[str]) -> bool:
        damaged = {
            path for path in paths if (name := self._pictures[path]) and self._fails("#image(sys.inputs.data)", name)
        }
        self._pictures |= dict.fromkeys(damaged)
        self.damaged |= damaged
        return bool(damaged)

    def missing_letters(self) -> list[str]:
        """Typst draws a box for each, and objects only if it is asked for a PDF that is fit for archives."""

        def fails(text: str) -> bool:
            return self._fails("#sys.inputs.data", text, "a-2b")

        rare = sorted(letter for letter in self._letters if letter > "\u017f" and letter.isprintable())
        return [letter for letter in rare if fails(letter)] if fails(" ".join(rare)) else []

    def _fails(self, source: str, text: str, *standards: Any) -> bool:
        try:
            self._compiler(source, text).compile(pdf_standards=list(standards))
        except typst.TypstError:
            return True
        return False


def _batches(pages: Sequence[Page]) -> Iterator[list[Page]]:
    batch, marks = list[Page](), 0
    for page in pages:
        batch.append(page)
        marks += sum(bool(part.face) for mark in page.marks for part in mark.with_parts())
        if marks >= _MARKS_AT_ONCE:
            yield batch
            batch, marks = [], 0
    yield from [batch] * bool(batch)


@functools.cache
def _artwork() -> tuple[str, str]:
    folder = resources.files("bailli.scene") / "artwork"
    drawings = (folder / "pictures.svg").read_text(encoding="utf-8")
    symbols = drawings.partition(">")[2].rpartition("</svg>")[0]
    return (folder / "pictures.css").read_text(encoding="utf-8"), symbols
