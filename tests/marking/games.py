"""Generated examples of Pig, written without dicebook's builder.

A table says what one step of play has in it: a roll, a turn or a round. In its formulas `{die}` is
the step's own cell of that name, and `{die_}` is the step before's. A placing says where they go.
"""

from typing import NamedTuple

from xlsxwriter.utility import xl_rowcol_to_cell

from dicebook.game import load_game
from tests.marking.examples import write_cells
from tests.marking.marked import mark_file

GOAL = 40
ROLL = "RANDBETWEEN(1,6)"


class Play(NamedTuple):
    """`holds` sees the turn's `total`, its number of `rolls` and what is `banked`."""

    holds: str = "{total}>=20"
    title: str = "Hold at 20"
    dice: int = 10
    games: int = 30
    goal: int = GOAL
    reaches: str = ">="
    die: str = ROLL
    pig_out: str = "0"
    figure: str = "=AVERAGE({results})"
    miscount: str = ""
    steps: int = 0
    """For each game, if not the table's own."""

    def stops(self, total, rolls, banked):
        return self.holds.format(total=total, rolls=rolls, banked=banked, goal=self.goal)

    def wins(self, total):
        return f"{total}{self.reaches}{self.goal}"


HOLD = Play()
ROLLS = Play("{rolls}>=5", "Five rolls", dice=5)
OR_GOAL = Play("OR({total}>=20,{total}+{banked}>={goal})", "Hold at 20 or goal")
RIVAL = Play("OR({total}>=25,{total}+{banked}>={goal})", "Match", dice=13, games=20)


class GameFormulas(NamedTuple):
    formulas: dict
    steps: int
    """Enough for any one game."""
    result: str
    """Of a game, where `{name}` is all of its cells of that name."""
    start: dict = {}  # noqa: RUF012


def while_playing(formulas, banks, play, always=()):
    """Blank once the game is over."""
    over = ",".join(f'{{{bank}_}}="",{play.wins(f"N({{{bank}_}})")}' for bank in banks)
    return {n: f if n in always else f'IF(OR({over}),"",{f})' for n, f in formulas.items()}


def one_roll(play, stops=None):
    stops = stops or play.stops("{total}", "{rolls}", "{bank_}")
    pig_out = play.pig_out.format(before='IF({move_}="roll",{total_},0)')
    return {
        "rolls": 'IF({move_}="roll",{rolls_}+1,1)',
        "die": play.die,
        "total": f'IF({{die}}=1,{pig_out},IF({{move_}}="roll",{{total_}},0)+{{die}})',
        "move": f'IF({{die}}=1,"out",IF({stops},"hold","roll"))',
    }


def rolls(play, always=()):
    formulas = {"turn": '{turn_}+IF({move_}="roll",0,1)'} | one_roll(play)
    formulas["bank"] = '{bank_}+IF({move}="roll",0,{total})'
    return GameFormulas(while_playing(formulas, ["bank"], play, always), 150, "MAX({turn})")


def rolls_always_drawn(play):
    return rolls(play, always=["die"])


def rolls_with_a_row_to_bank(play):
    stops = play.stops("{total_}", "{rolls_}", "{bank_}")
    formulas = {
        "move": f'IF(AND({{move_}}="roll",{{die_}}<>1,{stops}),"hold","roll")',
        "die": f'IF({{move}}="roll",{play.die},"")',
        "rolls": 'IF(OR({move}="hold",{die}=1),0,{rolls_}+1)',
        "total": 'IF(OR({move}="hold",{die}=1),0,{total_}+{die})',
        "bank": '{bank_}+IF({move}="hold",{total_},0)',
        "turn": '{turn_}+IF(OR({move}="hold",{die}=1),1,0)',
    }
    return GameFormulas(while_playing(formulas, ["bank"], play), 160, "MAX({turn})")


def one_turn(play, who="", banked="N({bank_})"):
    """The dice, always drawn, and then the turn's total after each."""
    formulas = {f"{who}d{n}": play.die for n in range(1, play.dice + 1)}
    formulas[f"{who}t1"] = f"IF({{{who}d1}}=1,0,{{{who}d1}})"
    for n in range(2, play.dice + 1):
        total, die = f"{{{who}t{n - 1}}}", f"{{{who}d{n}}}"
        rolled = f"IF({die}=1,{play.pig_out.format(before=total)},{total}+{die})"
        is_out = f"{{{who}d{n - 1}}}=1,{total}=0" + (f",{total}={{{who}t{n - 2}}}" if n > 2 else "")
        formulas[f"{who}t{n}"] = (
            f"IF(OR({is_out},{play.stops(total, n - 1, banked)}),{total},{rolled})"
        )
    return formulas | {f"{who}points": f"{{{who}t{play.dice}}}"}


def turns(play):
    formulas = one_turn(play) | while_playing({"bank": "{bank_}+{points}"}, ["bank"], play)
    return GameFormulas(formulas, 36, "COUNT({bank})")


def turns_rolled_as_needed(play):
    formulas = {"d1": play.die}
    for n in range(2, play.dice + 1):
        last = f"{{d{n - 1}}}"
        stops = play.stops(f"SUM({{d1}}:{last})", n - 1, "N({bank_})")
        formulas[f"d{n}"] = f'IF(OR({last}="",{last}=1,{stops}),"",{play.die})'
    dice = f"{{d1}}:{{d{play.dice}}}"
    formulas["points"] = (
        f"IF(COUNTIF({dice},1)>0,{play.pig_out.format(before=f'SUM({dice})-1')},SUM({dice}))"
    )
    formulas["bank"] = "{bank_}+{points}"
    return GameFormulas(
        formulas, 36, f'COUNTIF({{bank}},"{"<" if play.reaches == ">=" else "<="}{play.goal}")+1'
    )


def match_rolls(first, second, dice_apart=False):
    own = "IF({who}=1,{bank_},{other_})"
    stops = ",".join(each.stops("{total}", "{rolls}", own) for each in (first, second))
    formulas = {"who": 'IF({move_}="roll",{who_},IF({who_}=1,2,1))'}
    formulas |= one_roll(second, f"IF({{who}}=1,{stops})")
    if dice_apart:
        formulas |= {f"d{n}": f"IF({{who}}={n},{second.die},0)" for n in (1, 2)}
        formulas["die"] = "{d1}+{d2}"
    for player, bank in enumerate(["bank", "other"], 1):
        formulas[bank] = f'{{{bank}_}}+IF(AND({{who}}={player},{{move}}<>"roll"),{{total}},0)'
    result = f'IF({second.wins("MAX({bank})")},"P1","P2")'
    return GameFormulas(while_playing(formulas, ["bank", "other"], second), 170, result)


def match_rolls_on_two_dice(first, second):
    return match_rolls(first, second, dice_apart=True)


def match_rounds(first, second):
    banks = {"bank": "{bank_}+{points}"}
    banks["other"] = f"{{other_}}+IF({second.wins('{bank}')},0,{{bpoints}})"
    formulas = one_turn(first) | one_turn(second, "b", "N({other_})")
    result = f'IF({second.wins("MAX({bank})")},"P1","P2")'
    return GameFormulas(formulas | while_playing(banks, ["bank", "other"], second), 22, result)


def match_turns(first, second):
    """The players take the rows in turn."""
    holds = f"IF({{{{who}}}}=1,{first.holds},{second.holds})"
    formulas = {"who": "IF({who_}=1,2,1)"}
    formulas |= one_turn(second._replace(holds=holds), banked="N(IF({who}=1,{bank_},{other_}))")
    banks = {"bank": "{bank_}+({who}=1)*{points}", "other": "{other_}+({who}=2)*{points}"}
    result = f'IF({second.wins("MAX({bank})")},"P1","P2")'
    return GameFormulas(formulas | while_playing(banks, ["bank", "other"], second), 41, result)


def match_of_solo_games(first, second):
    """Each player plays to the goal alone, and the fewer turns win."""
    one, other = rolls(first), rolls(second)
    renamed = {f"b{name}": text.replace("{", "{b") for name, text in other.formulas.items()}
    return GameFormulas(one.formulas | renamed, 150, 'IF(MAX({turn})<=MAX({bturn}),"P1","P2")')


# A placing gives the sheet, row and column for a game, a step and a name's number. Step -1 starts.


def one_below_another(sheet, steps, width, game, step, column):
    return sheet, 3 + game * (steps + 3) + step, 4 + column


def side_by_side(sheet, steps, width, game, step, column):
    return sheet, 3 + step, 4 + game * (width + 1) + column


def in_tiles(sheet, steps, width, game, step, column):
    return sheet, 3 + game // 5 * (steps + 3) + step, 4 + game % 5 * (width + 1) + column


def a_sheet_for_each_game(sheet, steps, width, game, step, column):
    return f"{sheet} {game + 1}", 3 + step, column


def a_column_for_each_game(sheet, steps, width, game, step, column):
    """With a sheet for each name."""
    return f"{sheet} {column + 1}", 3 + step, 1 + game


def a_row_for_each_game(sheet, steps, width, game, step, column):
    return sheet, 3 + game, 4 + (step + 1) * width + column


def across_the_sheet(sheet, steps, width, game, step, column):
    return sheet, 3 + game * (width + 1) + column, 5 + step


def _reference(place, home):
    address = xl_rowcol_to_cell(*place[1:])
    return address if place[0] == home else f"'{place[0]}'!{address}"


def _written(formulas, place, steps):
    """`place` takes a step and a name's number."""
    names = list(formulas)
    cells = {place(-1, at): 0 for at in range(len(names))}
    for step in range(steps):
        own = {name: place(step, at) for at, name in enumerate(names)}
        near = own | {f"{name}_": place(step - 1, at) for at, name in enumerate(names)}
        seen_from = {}
        for name, cell in own.items():
            if cell[0] not in seen_from:
                seen_from[cell[0]] = {key: _reference(at, cell[0]) for key, at in near.items()}
            cells[cell] = "=" + formulas[name].format(**seen_from[cell[0]])
    return cells


def _summary(play, results, is_match):
    """The table of games in column B, and the figures below it."""
    sheet, count = play.title, len(results)
    cells = {(sheet, 3 + game, 0): game + 1 for game in range(count)}
    cells |= {(sheet, 3 + game, 1): f"={result}" for game, result in enumerate(results)}
    span = f"B4:B{count + 3}"
    figures = {"Average turns a game": play.figure.format(results=span)}
    if is_match:
        shares = (f'=COUNTIF({span},"P{n}")/{count}' for n in (1, 2))
        figures = {f"Player {n} share of games won": each for n, each in enumerate(shares, 1)}
    for row, (label, formula) in enumerate(figures.items(), count + 5):
        cells |= {(sheet, row, 0): label, (sheet, row, 1): formula}
    return cells


def in_blocks(table_of, placing, *plays):
    play, table = plays[-1], table_of(*plays)
    steps, cells, results = play.steps or table.steps, {}, []
    for game in range(play.games):

        def place(step, column, game=game):
            return placing(play.title, steps, len(table.formulas), game, step, column)

        cells |= _written(table.formulas, place, steps)
        spans = {}
        for at, name in enumerate(table.formulas):
            first, last = place(0, at), place(steps - 1, at)
            spans[name] = f"{_reference(first, play.title)}:{_reference(last, last[0])}"
            if placing is a_row_for_each_game:
                spans[name] = ",".join(_reference(place(n, at), play.title) for n in range(steps))
        results.append(table.result.format(**spans) + play.miscount)
    return _summary(play, results, len(plays) > 1) | cells


def in_a_stream(table_of, *plays, has_table=True):
    """Each game starts in the row after the last one ends."""
    play, table = plays[-1], table_of(*plays)
    banks = [name for name in ("bank", "other") if name in table.formulas]
    formulas = {"game": "{game_}+{over_}"}
    for name, formula in table.formulas.items():
        if formula.startswith('IF(OR({bank_}="",'):
            formula = formula.partition('),"",')[2][:-1]
        for each in (*banks, "turn", "who"):
            formula = formula.replace(f"{{{each}_}}", f"IF({{over_}}=1,0,{{{each}_}})")
        formulas[name] = formula
    formulas.setdefault("turn", "IF({over_}=1,0,{turn_})+1")
    formulas["over"] = f"IF(OR({','.join(play.wins(f'{{{each}}}') for each in banks)}),1,0)"
    steps = (play.steps or table.steps * play.goal // 130) * play.games
    cells = _written(formulas, lambda step, column: (play.title, 3 + step, 4 + column), steps)
    cells[play.title, 2, 4] = 1
    column = {name: xl_rowcol_to_cell(0, 4 + at)[:-1] for at, name in enumerate(formulas)}
    span = {name: f"${each}$4:${each}${steps + 3}" for name, each in column.items()}
    at_end = "SUMIFS({},{game},A{row},{over},1)"
    result = at_end.replace("{}", "{turn}") + play.miscount
    if len(plays) > 1:
        result = f'IF({play.wins(at_end.replace("{}", "{bank}"))},"P1","P2")'
    results = [result.format(row=4 + game, **span) for game in range(play.games)]
    if not has_table:
        turns = f'SUMIFS({span["turn"]},{span["game"]},"<={play.games}",{span["over"]},1)'
        play, results = play._replace(figure=f"={turns}/{play.games}{play.miscount}"), []
    return _summary(play, results, len(plays) > 1) | cells


def turns_looked_up(play):
    """One long table of turns, from which each game takes 36 in a grid of totals."""
    cells = _written(
        one_turn(play), lambda step, at: (f"{play.title} turns", 3 + step, at), 36 * 30
    )
    points = xl_rowcol_to_cell(0, 2 * play.dice)[:-1]
    for game in range(play.games):
        for turn in range(36):
            scored = f"'{play.title} turns'!{points}{4 + 36 * game + turn}"
            before = xl_rowcol_to_cell(3 + game, 3 + turn) if turn else 0
            cells[play.title, 3 + game, 4 + turn] = f"={before}+{scored}"
    counts = [f'COUNTIF(E{4 + g}:AN{4 + g},"<{play.goal}")+1' for g in range(play.games)]
    return _summary(play, [each + play.miscount for each in counts], False) | cells


def blocks(table_of, placing):
    return lambda *plays: in_blocks(table_of, placing, *plays)


def stream(table_of, **options):
    return lambda *plays: in_a_stream(table_of, *plays, **options)


SOLO = {
    "rolls in a stream": stream(rolls),
    "rolls in a stream, turns divided by games": stream(rolls, has_table=False),
    "rolls in a stream with a row to bank": stream(rolls_with_a_row_to_bank),
    "rolls in blocks": blocks(rolls, one_below_another),
    "rolls in blocks with a row to bank": blocks(rolls_with_a_row_to_bank, one_below_another),
    "rolls side by side": blocks(rolls, side_by_side),
    "rolls always drawn, in tiles": blocks(rolls_always_drawn, in_tiles),
    "rolls on a sheet for each game": blocks(rolls, a_sheet_for_each_game),
    "rolls in a column for each game": blocks(rolls_always_drawn, a_column_for_each_game),
    "rolls in a row for each game": blocks(rolls, a_row_for_each_game),
    "rolls across the sheet": blocks(rolls, across_the_sheet),
    "turns in a stream": stream(turns),
    "turns rolled as needed, in a stream": stream(turns_rolled_as_needed, has_table=False),
    "turns in blocks": blocks(turns, one_below_another),
    "turns rolled as needed, in blocks": blocks(turns_rolled_as_needed, one_below_another),
    "turns side by side": blocks(turns, side_by_side),
    "turns in a row for each game": blocks(turns, a_row_for_each_game),
    "turns across the sheet": blocks(turns_rolled_as_needed, across_the_sheet),
    "turns looked up": turns_looked_up,
}
MATCH = {
    "rolls in a stream": stream(match_rolls),
    "rolls in blocks": blocks(match_rolls, one_below_another),
    "rolls side by side, a die for each player": blocks(match_rolls_on_two_dice, side_by_side),
    "rounds in a stream": stream(match_rounds),
    "rounds in blocks": blocks(match_rounds, one_below_another),
    "rounds side by side": blocks(match_rounds, side_by_side),
    "turns in a stream": stream(match_turns),
    "turns in blocks": blocks(match_turns, one_below_another),
    "solo games in blocks": blocks(match_of_solo_games, one_below_another),
    "solo games side by side": blocks(match_of_solo_games, side_by_side),
}


class Slip(NamedTuple):
    part: int
    play: Play
    costs: str
    """The criterion that it loses."""
    words: str = ""


SOLO_SLIPS = {
    "rolls again on 20": Slip(
        1, HOLD._replace(holds="{total}>20", dice=11), "strategy", "exactly 20"
    ),
    "a roll too many": Slip(
        0, ROLLS._replace(holds="{rolls}>5", dice=6), "strategy", "once too often"
    ),
    "holds at 17": Slip(1, HOLD._replace(holds="{total}>=17"), "strategy", "(k)' were 17"),
    "banks on a 1": Slip(1, HOLD._replace(pig_out="{before}"), "rules", "still banked"),
    "must pass the goal": Slip(1, HOLD._replace(reaches=">"), "rules", "(goal)' were 41"),
    "a turn too few is counted": Slip(1, HOLD._replace(miscount="-1"), "rules"),
    "no six": Slip(1, HOLD._replace(die="RANDBETWEEN(1,5)"), "dice", "never shows 6"),
    "a typed figure": Slip(1, HOLD._replace(figure="=6.1"), "Hold_Turns", "typed"),
    "the median": Slip(1, HOLD._replace(figure="=MEDIAN({results})"), "Hold_Turns"),
    "ten games": Slip(1, HOLD._replace(games=10), "rounds", "holds 10 games"),
    "too little room": Slip(1, HOLD._replace(steps=5), "rounds"),
}
MATCH_SLIPS = {
    "both hold at 20": Slip(3, RIVAL._replace(holds=OR_GOAL.holds), "strategy"),
    "player 2 ignores the goal": Slip(
        3, RIVAL._replace(holds="{total}>=25"), "strategy", "the total changes by"
    ),
}


def cases():
    """Every layout without a slip, and every slip in two layouts: the cells, part and verdict."""
    yield from ((layout(HOLD), 1, "right") for layout in SOLO.values())
    yield from ((layout(OR_GOAL, RIVAL), 3, "right") for layout in MATCH.values())
    for name in ("rolls in a stream", "turns in a stream"):
        yield from ((SOLO[name](slip.play), slip.part, "wrong") for slip in SOLO_SLIPS.values())
        yield from ((MATCH[name](OR_GOAL, s.play), s.part, "wrong") for s in MATCH_SLIPS.values())


def mark(cells, folder):
    return mark_file(write_cells(folder / "pig.xlsx", cells), load_game("pig", {"goal": GOAL}))
