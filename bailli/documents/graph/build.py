"""One picture of a game: the flow on the left, and the boards on the right."""

from bailli.core.inner_game import InnerGame
from bailli.documents.graph.boards import draw_board
from bailli.documents.graph.flow import draw_flow, flow
from bailli.documents.graph.svg import Drawing
from bailli.scene.palette import Palette
from bailli.text.steps import Steps


def graph_as_svg(game: InnerGame, language: str) -> str:
    palette, drawing = Palette(game, language), Drawing()
    words = palette.vocabulary
    title = words.label(game.name, game.title)
    draw_flow(drawing, flow(Steps(words)), 20, 80)
    left, top = drawing.width + 40, 72.0
    for board in (domain for domain in words.rules.domains if domain.shape and not domain.grows):
        top = draw_board(drawing, palette, board, left, top)
    drawing.text(20, 38, title, "title")
    drawing.text(20, 60, words("Players: {}. Phases and decisions only.", game.players), "aside")
    return drawing.as_svg(title)
