"""The author's own words for rules and decisions, and what the aid says without them."""

import re

import pytest

from tests.support import DATA

LISTS = """
    game lists
    players 2
    resource coins, fame
    define price = 2 coins
    kind squire:
      wage: effect = nothing
    squire page:
      wage: gain 1 coins
    squire herald:
      after joust:
        "Each joust brings 1 more fame."
        gain 1 fame
    procedure cheer: gain 1 fame
    action joust:
      "Pay {price}, and be cheered."
      pay price
      do cheer
    action hire(s: squire): do s.wage
    setup:
      each player: gain 3 coins
    play:
      each player: may choose joust, hire asking "You have {me.coins}. What now?"
    rank by me.fame
    labels fr:
      coins = "écu", "écus"
      "Pay {price}, and be cheered." = "Payer {price}, et être acclamé."
      "You have {me.coins}. What now?" = "Vous en avez {me.coins}. Que faire ?"
    """


@pytest.fixture
def aid(cli, write):
    """Of a variant that has these lines."""
    write("lists.rules", LISTS)

    def made(lines, *arguments):
        return cli("aid", write("other.rules", f'variant other of "lists.rules"\n{lines}\n'), *arguments)

    return made


def test_a_description_is_translated_and_follows_the_values_that_it_names(aid):
    assert "Joust: pay 2 coins, and be cheered" in aid("").out
    dearer = aid("replace define price = 5 coins", "--language", "fr")
    assert ("★ Joust : payer 5 écus, et être acclamé" in dearer.out, dearer.err) == (True, "")


def test_a_variant_that_replaces_the_rule_drops_its_description(aid):
    made = aid("replace action joust: gain 4 fame")
    assert ("cheered" in made.out, "ain 4 fame" in made.out, made.err) == (False, True, "")


def test_a_description_is_set_aside_when_a_variant_changes_what_it_covers(aid):
    made = aid("replace procedure cheer: gain 7 fame")
    assert ("cheered" in made.out, "7 fame" in made.out) == (False, True)
    assert "other.rules:2" in made.err and "the description at lists.rules:15" in made.err
    reworded = 'labels en:\n  "Pay {price}, and be cheered." = "Pay {price}, and be adored."'
    made = aid(f"replace procedure cheer: gain 7 fame\n{reworded}")
    assert ("be adored" in made.out, made.err) == (True, "")


def test_a_trigger_is_described_outside_the_column_of_an_effect(aid):
    assert "| Page | gain 1 coin |  |\n| Herald |  | Each joust brings 1 more fame |" in aid("").out


def test_a_misspelt_name_in_a_description_is_an_error(check):
    (found,) = check(
        'define price = 2\naction rest:\n  "Pay {prise}."\n  say "{price}"\nplay:\n  each player: choose rest'
    )
    assert (found["line"], found["column"], "did you mean `price`?" in found["hint"]) == (3, 9, True)


def test_descriptions_and_questions_are_no_part_of_the_rules_played(cli, write):
    write("lists.rules", LISTS)
    write("bare.rules", re.sub(r'\n +"[^\n]*| asking ".*"', "", LISTS))
    for game in ("lists", "bare"):
        write("same.play", f"game {game}\nplayers ann, bob\nann: joust\nexpect ann.fame == 2 and ann.coins == 1\n")
        assert cli("test", "same.play").status == 0


TRICKS = """
    game tricks
    players 4
    var score[1 to 2]: number
    var lead: number
    action raise(n: 1 to 9):
      require n > max(score[(p.seat - 1) % 2 + 1] * (lead + p.seat) for p in players) else "you must outbid"
      lead = n
      score[(me.seat - 1) % 2 + 1] += max(score[(p.seat - 1) % 2 + 1] % (n + 1) for p in players where p != me)
    play:
      each player: may choose raise
    """


@pytest.mark.parametrize("language", ["en", "fr"])
def test_with_no_plain_sentence_the_aid_has_the_refusal_or_the_rule_itself(cli, write, language):
    made = cli("aid", write("tricks.rules", TRICKS), "--language", language)
    assert "you must outbid" in made.out
    assert "`max(score[(p.seat - 1) % 2 + 1] % (n + 1) for p in players where p != me)`" in made.out
    assert "tricks.rules:5: action raise(n: 1 to 9)" in made.err


def test_a_rulebook_has_components_a_picture_and_examples_that_still_hold(cli, write):
    write("lists.rules", LISTS)
    write(
        "scenarios/moves.play",
        'game "../lists.rules"\nplayers ann, bob\nscenario "true":\n  ann: joust\n'
        'scenario "false":\n  ann: hire page\n  expect ann.coins == 99\n',
    )
    text = cli("aid", "lists.rules", "--full").out
    assert "- Squires: page and herald\n- Tokens: coins and fame" in text
    assert "### Ann: joust\n\n- Before this move, ann has 3 coins\n- Ann pays 2 coins\n- Ann gains 1 fame" in text
    assert ("hire page" in text, "](data:image/svg+xml;base64," in text) == (False, True)
    assert cli("aid", "lists.rules", "--full", "--changed").status == 2


def test_the_picture_of_the_table_keeps_the_authors_text_as_text(cli, write):
    assert cli("aid", DATA / "orchard.rules", "--full", "-o", write("x", "") + ".html").status == 0
    with open("x.html", encoding="utf-8") as file:
        picture = file.read().partition("<figure>")[2].partition("</figure>")[0]
    assert set(re.findall(r"<(\w+)", picture)) <= {"svg", "rect", "path", "circle", "text", "figcaption"}
    assert "&lt;b&gt;pond" in picture


def test_the_aid_says_no_more_and_no_less_than_the_rule(cli, write):
    rules = """
        game g
        players 2
        enum school: dutch, roman
        var vogue: school = dutch
        each player has:
          private var taste: school = dutch
        action spy: say "It is {next(me).taste}." to me
        action rest:
          "Do nothing at all."
          nothing
        play:
          pick v from school at random
          vogue = v
          each player:
            secretly pick t from school
            me.taste = t
            choose spy, rest
        """
    text = cli("aid", write("g.rules", rules)).out
    assert "other" not in text and "Set your taste to school T" in text
    assert "a secret for you: “It is ….”" in text and "Rest: do nothing at all" in text
