"""Read [[sweeps]], each of which charts one figure of a part against the values of an input.

In Pig, { input = "k", from = 1, to = 50 } shows how the average number of turns changes with k.

An `Entry` is a value of the file with its place. A missing one is false. Its methods, such as
`one_of` and `whole`, return the checked value, or raise an error that names the place.
"""

from dataclasses import replace

from dicebook.game import language, limits
from dicebook.game.expression import show
from dicebook.game.model import Figure, Part, Sweep
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.settings_in_force import Settings
from dicebook.game.settings import Input, describe_range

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
    entry.check_keys(language.SWEEP_KEYS)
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
        held=tuple(input_ for name, input_ in settings.inputs.items() if name in held_names),
        values=tuple(values),
        close_up=close_up,
        compare_with=entry["compare_with"].label() if entry["compare_with"] else None,
        lowest_is_best=part.lowest_is_best(figure),
    )


def _read_figure(entry: Entry, part: Part, swept: Input) -> Figure:
    """The figure to chart. The default is the first mean of a player who uses the input."""
    figures = {figure.name.removeprefix(f"{part.name}_"): figure for figure in part.figures}

    def preference(name: str) -> tuple[bool, bool]:
        player_uses_input = swept.name in part.names_used(figures[name].player)
        return player_uses_input, figures[name].is_mean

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
