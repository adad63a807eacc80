"""dicebook handout."""

import random
import re
from functools import partial
from pathlib import Path

from dicebook.game import Game
from dicebook.game.expression import show
from dicebook.outcomes import Written
from dicebook.play.reference import PlayedTurn, play_turn
from dicebook.play.turn import Standing, Turn
from dicebook.progress import Progress
from dicebook.report.handout import answer_key, assignment_sheet
from dicebook.report.pages import Print, print_to_fit
from dicebook.verbs import study
from dicebook.verbs.delivery import deliver, sealed
from dicebook.verbs.rolling import roll_once
from dicebook.wording import capital, listed
from dicebook.workbook.assemble import build_parts, size_for
from dicebook.workbook.starter import plan_starter
from dicebook.workbook.write import Stamp, write_workbook

_TRIES = 200
_WORKED_TURNS = 5


def handout(
    game: Game, out: Path, seed: int, due: str, look: Print, force: bool, progress: Progress
) -> Written:
    names = [f"{game.name}-{kind}" for kind in ("starter.xlsx", "assignment.pdf", "key.pdf")]
    with deliver(out, names, force=force) as (starter, assignment, key):
        parts = build_parts(game, list(map(size_for, game.parts, study.find_rooms(game))))
        formulas = [filled.formula for built in parts for filled in built.sheet.filled]
        functions = {"RANDBETWEEN", "SUM", "IF", "MAX", "COUNTIF", "AVERAGE", "ABS"}
        functions |= set(re.findall(r"([A-Z]+)\(", " ".join(formulas)))
        answers = study.solve_parts(game, progress)
        plan = plan_starter(game, parts, answers)
        roll = roll_once(plan, seed, {})
        starter.write_bytes(
            sealed(write_workbook(plan, roll, Stamp(seed, look.author, look.paper)))
        )
        sheet = partial(assignment_sheet, game, _worked_turns(game, seed), functions, due)
        assignment.write_bytes(print_to_fit(sheet, look))
        readings = study.solve_readings(game, answers, progress, ranges=True)
        key.write_bytes(print_to_fit(partial(answer_key, game, readings), look))
    files, notes = [out / name for name in names], study.notes_on(game, answers)
    return Written(seed, files, study.settings_of(game), {}, {}, notes, look.lettering.warnings)


def _worked_turns(game: Game, seed: int) -> list[str]:
    """A few short turns that between them show every decision."""
    rng = random.Random(seed)
    examples: dict[str, str] = {}
    for part in game.parts:
        played = [_any_turn(Turn.of(part, 0), rng) for _ in range(_TRIES)]
        for each in sorted(played, key=lambda one: len(one.steps)):
            labels = [decision.label for _, decision in each.steps]
            if not examples.keys() >= set(labels):
                told = (f"{part.sheet}. " if len(game.parts) > 1 else "") + _tell(game, each)
                examples |= {label: told for label in labels if label not in examples}
    return list(dict.fromkeys(examples.values()))[:_WORKED_TURNS]


def _any_turn(turn: Turn, rng: random.Random) -> PlayedTurn:
    return play_turn(turn, Standing(), lambda roll, die: rng.choice(turn.rules.each_die[die].faces))


def _tell(game: Game, turn: PlayedTurn) -> str:
    steps = []
    for roll, decision in turn.steps:
        faces = [face for face in roll.faces if face is not None]
        held = [face for face in decision.throw.faces if face is not None] if decision.throw else []
        holding = f", holding {listed(held)}" if held else ""
        steps.append(f"{listed(faces or ['no dice'])}: {decision.label}{holding}.")
    return f"Rolls {' Now '.join(steps)} {capital(game.words.score)}: {show(turn.score)}."
