"""Read [[sweeps]] and [[sums]], which add studies to the report.

A sweep charts one figure of a part against the values of an input. A table of sums gives the chance
of each sum of some dice.

An `Entry` is a value of the file with its place. A missing one is false. Its methods, such as
`one_of` and `whole`, return the checked value, or raise an error that names the place.
"""

from dataclasses import replace

from dicebook.game import limits
from dicebook.game.expression import show
from dicebook.game.model import Figure, Part, SumTable, Sweep
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.settings import Settings
from dicebook.game.settings import Input, describe_range

_SWEEP_KEYS = ("title", "name", "text", "part", "figure", "input", "from", "to", "step")
_LARGEST_VALUE = 10**9


def read_sweeps(section: Entry, parts: tuple[Part, ...], settings: Settings) -> tuple[Sweep, ...]:
    entries = section.as_list(limits.PARTS)
    sweeps: dict[str, Sweep] = {}
    for entry in entries:
        sweep = _read_sweep(entry, parts, settings)
        if sweep.name in sweeps and not entry["name"]:
            sweep = replace(sweep, name=f"{sweep.name} ({len(sweeps) + 1})")
        if sweep.name in sweeps:
            raise entry.error(f"two sweeps are called '{sweep.name}'", "give one another name.")
        sweeps[sweep.name] = sweep
    # A sweep may be compared with a later one, so this waits until all are read.
    for entry in entries:
        if entry["compare_with"]:
            entry["compare_with"].one_of(sweeps, "sweep")
    return tuple(sweeps.values())


def _read_sweep(entry: Entry, parts: tuple[Part, ...], settings: Settings) -> Sweep:
    entry.check_keys(*_SWEEP_KEYS, "close_up", "compare_with")
    by_name = {part.name: part for part in parts}
    part = by_name[entry["part"].or_default(parts[0].name).one_of(by_name, "part")]
    if entry["input"].value in settings.fixed:
        cause = f"'{entry['input'].value}' is a setting, and only an input can be swept"
        raise entry["input"].error(cause, "move it under [inputs], or try it with compare --vary.")
    swept = settings.inputs[entry["input"].one_of(settings.inputs, "input")]
    if swept.name not in part.inputs_used:
        cause = f"nothing in '{part.title}' uses '{swept.name}'"
        raise entry["input"].error(cause, 'name a part that does, with part = "...".')
    figure = _read_figure(entry["figure"], part, swept)
    values = _read_values(entry, swept, settings)
    close_up = _read_close_up(entry["close_up"], values)
    default_title = f"Changing {swept.called}"[: limits.TITLE_CHARACTERS]
    held_names = part.inputs_used - {swept.name}
    return Sweep(
        name=entry["name"].or_default(part.name).label(),
        title=settings.title(entry["title"].or_default(default_title)),
        text=settings.prose(entry["text"]),
        part=part,
        figure=figure,
        swept=swept,
        held=tuple(it for it in settings.inputs.values() if it.name in held_names),
        values=tuple(values),
        close_up=close_up,
        compare_with=entry["compare_with"].label() if entry["compare_with"] else None,
        lowest_is_best=part.lowest_is_best(figure),
    )


def _read_figure(entry: Entry, part: Part, swept: Input) -> Figure:
    """The figure to chart. The default is the first mean of a player who uses the input."""
    figures = {figure.name.removeprefix(f"{part.name}_"): figure for figure in part.figures}

    def preference(name: str) -> tuple[bool, bool]:
        return swept.name in part.names_used(figures[name].player), figures[name].is_mean

    default = max(figures, key=preference)
    return figures[entry.or_default(default).one_of(figures, "figure")]


def _read_values(sweep: Entry, swept: Input, settings: Settings) -> range:
    first = settings.fixed_number(sweep["from"]).whole(-_LARGEST_VALUE, _LARGEST_VALUE)
    last = settings.fixed_number(sweep["to"]).whole(first, _LARGEST_VALUE)
    step = settings.fixed_number(sweep["step"].or_default(1)).whole(1, _LARGEST_VALUE)
    values = range(first, last + 1, step)
    if len(values) > limits.SWEEP_VALUES:
        fix = f"give a larger step, for at most {limits.SWEEP_VALUES} values."
        raise sweep["to"].error(f"the sweep has {len(values):,} values", fix)
    if not (swept.allows(first) and swept.allows(last)):
        allowed = describe_range(swept.low, swept.high, whole=swept.whole)
        cause = f"{show(first)} to {show(last)} is more than '{swept.name}' allows"
        raise sweep.error(cause, f"sweep over {allowed}.")
    return values


def _read_close_up(entry: Entry, values: range) -> tuple[int, int] | None:
    """The ends of a range within the sweep, to be charted again on a larger scale."""
    ends = [end.whole(values.start, values.stop - 1) for end in entry.as_list(2)]
    if not ends:
        return None
    if len(ends) == 1:
        raise entry.expected("two numbers, as in [10, 29]")
    return min(ends), max(ends)


def read_sum_tables(
    section: Entry, parts: tuple[Part, ...], settings: Settings
) -> tuple[SumTable, ...]:
    """Read [[sums]]. Each names one of the first part's dice, and how many of it to add up."""
    summable = {}
    for dice in parts[0].rules.dice:
        is_rolled = not (dice.is_deck or dice.is_laid_out)  # neither cards nor pieces
        if is_rolled and isinstance(dice.faces[0], int):
            summable[dice.name] = dice
    tables = []
    for entry in section.as_list(limits.PARTS):
        entry.check_keys("title", "text", "die", "count")
        die = summable[entry["die"].one_of(summable, "die with numbers")]
        ways_to = {int(face): ways for face, ways in die.ways_to.items()}  # each face's weight
        count = settings.fixed_number(entry["count"]).whole(1, limits.DICE)
        rows = count * (max(ways_to) - min(ways_to)) + 1
        if rows > limits.SWEEP_VALUES:
            fix = f"use fewer dice, for at most {limits.SWEEP_VALUES} sums."
            raise entry["count"].error("the table would be too long", fix)
        title = settings.title(entry["title"].or_default(f"The sum of {count} dice"))
        tables.append(SumTable(title, settings.prose(entry["text"]), tuple(ways_to.items()), count))
    return tuple(tables)
