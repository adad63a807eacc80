"""Read [[sums]], each of which asks the report for a table of the chance of every sum of some dice.

If `a` is a die of the first part, { die = "a", count = 3 } asks for the sums of three such dice.

An `Entry` is a value of the file with its place. Its methods, such as `one_of` and `whole`, return
the checked value, or raise an error that names the place.
"""

from dicebook.game import language, limits
from dicebook.game.model import Part, SumTable
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.turn_model import Dice


def read_sum_tables(
    section: Entry, parts: tuple[Part, ...], settings: Settings
) -> tuple[SumTable, ...]:
    summable = {dice.name: dice for dice in parts[0].rules.dice if _can_be_summed(dice)}
    return tuple(_read_table(entry, summable, settings) for entry in section.as_list(limits.PARTS))


def _can_be_summed(dice: Dice) -> bool:
    is_rolled = not (dice.is_deck or dice.is_laid_out)  # neither cards nor pieces
    return is_rolled and isinstance(dice.faces[0], int)


def _read_table(entry: Entry, summable: dict[str, Dice], settings: Settings) -> SumTable:
    entry.check_keys(language.SUM_KEYS)
    die = summable[entry["die"].one_of(summable, "die with numbers")]
    weights = {int(face): weight for face, weight in die.ways_to.items()}
    count = settings.fixed_number(entry["count"]).whole(1, limits.DICE)
    lowest_sum, highest_sum = count * min(weights), count * max(weights)
    rows = highest_sum - lowest_sum + 1
    if rows > limits.SWEEP_VALUES:
        fix = f"use fewer dice, for at most {limits.SWEEP_VALUES} sums."
        raise entry["count"].error("the table would be too long", fix)
    title = settings.title(entry["title"].or_default(f"The sum of {count} dice"))
    return SumTable(title, settings.prose(entry["text"]), tuple(weights.items()), count)
