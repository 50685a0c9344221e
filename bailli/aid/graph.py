"""One picture of a game: the flow on the left, and the boards on the right."""

from bailli.aid.board_drawing import draw_board
from bailli.aid.flow_drawing import draw_flow, flow
from bailli.aid.svg import Drawing
from bailli.describing.steps import Steps
from bailli.describing.vocabulary import Vocabulary
from bailli.game import Game


def graph_as_svg(game: Game, language: str) -> str:
    words, drawing = Vocabulary(game, language), Drawing()
    title = words.label(game.name, game.title)
    draw_flow(drawing, flow(Steps(words)), 20, 80)
    left, top = drawing.width + 40, 72.0
    for board in (domain for domain in words.rules.domains if domain.shape):
        top = draw_board(drawing, words, board, left, top)
    drawing.text(20, 38, title, "title")
    drawing.text(20, 60, words("Players: {}. Phases and decisions only.", game.players), "aside")
    return drawing.as_svg(title)
