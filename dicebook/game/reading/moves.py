"""Read one rule of a strategy or of the turn's choices: its condition, and its move or stop.

These are the forms that a rule can take:

    { when = "total >= 20", stop = true }
    { when = "a < b", roll = ["a"] }                    roll some of the dice
    { keep = "face > 3" }                               pick dice out of a pool, and roll the rest
    { aside = "any", when = "size(chosen) >= 1" }       a free pick, which only a choice may have
    { count = { dice = 6 }, set = { bonus = 1 } }       take fresh dice, and set a variable

A strategy's rules say what a player does. A *choice*, in `turn.choices`, says what they may do.

A *pick* is one of `drop`, `aside` and `keep`, which hold some dice of a pool back from the roll. It
is *free* if it is "any": then the player chooses the dice, and `when` calls them `chosen`. *Pieces*
are a pool that is laid out and never rolled, such as the tiles of Shut the Box.

An `Entry` is a value of the file with its place, for errors. It is false only if its key was left
out. A `KnownNames` is the names that an expression may use, and what each means.
"""

from collections.abc import Iterable
from dataclasses import replace

from dicebook.game import language, limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Kind, Name, previous
from dicebook.game.model import Words
from dicebook.game.reading.decision_labels import DecisionLabels
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.known_names import KnownNames
from dicebook.game.reading.move_words import move_in_full, move_label
from dicebook.game.reading.parser import parse
from dicebook.game.reading.turn_names import TurnNames
from dicebook.game.turn_model import CHOSEN, PICKED, PICKS, Move, Pick, Rule

_KEYS_THAT_ROLL = ("roll", *PICKS, "count")
_NO_ROLL = Move(label="", roll=())


class RuleReader:
    """Reads the rules of one turn, given the names that they may use and the game's own words."""

    def __init__(self, turn_names: TurnNames, words: Words) -> None:
        self.turn_names = turn_names
        self.words = words
        self._dice = {dice.name: dice for dice in turn_names.dice}
        self.labels = DecisionLabels(words.stop)

    def read_rule(self, entry: Entry, *, is_choice: bool = False) -> Rule:
        """Read a rule. Its move gets a `label` for the sheet, and a `name` for advice in prose."""
        entry.check_keys(language.RULE_KEYS)
        _check_stops_or_rolls(entry)
        move = _NO_ROLL if entry["stop"] else self._read_roll(entry, is_choice)
        known_names = self._known_names_for(move, entry)
        when = parse(entry["when"], known_names, Kind.TRUTH) if entry["when"] else None
        move = replace(move, sets=self._read_sets(entry["set"], known_names))
        if entry["stop"] and not move.sets:  # a stop that sets a variable is a move of no dice
            return Rule(when, move=None, place=entry.place)
        label = self.labels.claim(entry["label"], move_label(move, self._dice, self.words), move)
        name = label if entry["label"] else move_in_full(move, self._dice, self.words)
        return Rule(when, replace(move, label=label, name=name), entry.place)

    def read_counts(
        self, table: Entry, known_names: KnownNames
    ) -> tuple[tuple[str, Expression], ...]:
        """Read how many dice each of some pools starts with, as in { dice = "n" }."""
        pools = [
            dice.name for dice in self.turn_names.dice if dice.is_pool and not dice.is_laid_out
        ]
        counts = []
        for name, entry in table.items():
            pool = self._dice[_key_among(pools, "pool", name, entry)]
            count = parse(entry, known_names, Kind.NUMBER)
            if pool.live_count:  # an input says how many dice it has, so take no more
                at_most = Call("min", (count.tree, pool.live_count.tree), Kind.NUMBER)
                count = replace(count, tree=at_most)
            counts.append((pool.name, count))
        return tuple(counts)

    def _read_roll(self, entry: Entry, is_choice: bool) -> Move:
        """Read what a move does with the dice. It has no label yet, and sets nothing."""
        rolled = self._read_dice_to_roll(entry["roll"])
        free_pick = _read_free_pick(entry, is_choice)
        count = self.read_counts(entry["count"], self.turn_names.after_rolling())
        picks = [pick for pick in PICKS if entry[pick]]
        pools = self._pools_to_pick_from(rolled, entry[picks[0]]) if picks else ()
        if free_pick:  # there is nothing to choose in a pool that starts afresh
            pools = tuple(pool for pool in pools if pool not in dict(count))
        tests = {
            pick: self._read_test_of_a_die(entry[pick], pools)
            for pick in picks
            if pick != free_pick
        }
        return Move(
            label="",
            roll=rolled,
            pools=pools,
            drop=tests.get("drop"),
            aside=tests.get("aside"),
            keep=tests.get("keep"),
            count=count,
            picks_any=free_pick,
        )

    def _read_dice_to_roll(self, entry: Entry) -> tuple[str, ...]:
        """The names of the dice and pools that `roll` covers, in the order of [dice]."""
        if not entry or entry.value is True:
            return tuple(self._dice)
        if not entry.value:
            raise entry.expected("true or a list of dice; to stop, write stop = true")
        named = {item.one_of(self._dice, "die") for item in entry.as_list(limits.DICE)}
        if all(self._dice[name].is_laid_out for name in named):
            raise entry.error("pieces are never rolled", "name the dice to roll as well.")
        return tuple(name for name in self._dice if name in named)

    def _pools_to_pick_from(self, rolled: tuple[str, ...], pick: Entry) -> tuple[str, ...]:
        """The pools that a pick applies to: any pieces among `rolled`, or else all its pools."""
        pools = tuple(name for name in rolled if self._dice[name].is_pool)
        if not pools and pick.value != "any":
            fix = "give the dice a count under [dice], or name the ones to roll."
            raise pick.error("only the dice of a pool are picked out one by one", fix)
        pieces = tuple(name for name in pools if self._dice[name].is_laid_out)
        return pieces or pools

    def _words_on_faces(self, pools: tuple[str, ...], entry: Entry) -> frozenset[str]:
        """The words that some pools can show. Empty if they show numbers."""
        faces = {face for name in pools for face in self._dice[name].faces}
        words = frozenset(face for face in faces if isinstance(face, str))
        if words and words != faces:
            raise entry.error("the pools mix words and numbers", "name one pool with roll = [...].")
        return words

    def _read_test_of_a_die(self, entry: Entry, pools: tuple[str, ...]) -> Expression:
        """Read a condition that is asked of each die, and can use its `face`, `rank` and `copy`."""
        words = self._words_on_faces(pools, entry)
        if words:  # which have no order, and so no rank
            kinds = {"face": Kind.WORD, "copy": Kind.NUMBER}
        else:
            kinds = {"face": Kind.NUMBER, "rank": Kind.NUMBER, "copy": Kind.NUMBER}
        extra = {name: Name(name, kind) for name, kind in kinds.items()}
        return parse(entry, self.turn_names.after_rolling(extra, {"face": words}), Kind.TRUTH)

    def _known_names_for(self, move: Move, entry: Entry) -> KnownNames:
        """The names that a rule's `when` and `set` can use. A free pick adds the pool `chosen`."""
        usual = self.turn_names.after_rolling()
        if not move.picks_any:
            return usual
        files_own_chosen = usual.meaning(CHOSEN)  # if the file defines that name, it keeps it
        # `keep = "any"` is allowed with no pool, or with pools of both words and numbers. The dice
        # kept then make no one pool, so the rule does without `chosen`.
        face_types = {type(self._dice[name].faces[0]) for name in move.pools}
        make_one_pool = len(face_types) == 1
        if move.picks_any == "keep" and (files_own_chosen or not make_one_pool):
            return usual
        if not move.pools:
            raise entry.error(
                "there is no pool to choose dice from",
                "give the dice a count under [dice], and leave that pool out of this move's count.",
            )
        words = self._words_on_faces(move.pools, entry)
        # The parsed tree calls the dice PICKED, a spelling that no name in a file can have.
        picked = Name(PICKED, Kind.WORD_POOL if words else Kind.POOL)
        return self.turn_names.after_rolling({CHOSEN: files_own_chosen or picked}, {PICKED: words})

    def _read_sets(
        self, table: Entry, known_names: KnownNames
    ) -> tuple[tuple[str, Expression], ...]:
        """Read a rule's `set`: some variables, each with its new value."""
        quantities = self.turn_names.quantities
        variables = {quantity.name: quantity for quantity in quantities if quantity.is_variable}
        names_read = {name for quantity in quantities for name in quantity.expression.names}
        sets = []
        for name, entry in table.items():
            is_something_else = name not in variables and known_names.meaning(name) is not None
            if is_something_else or not variables:
                fix = f"list one under [turn], as in variables.{name:.40} = {{ start = 0 }}."
                raise entry.error(f"only a variable can be set, and '{name:.40}' is not one", fix)
            variable = variables[_key_among(variables, "variable", name, entry)]
            if variable.is_tally:
                raise entry.error(f"'{name}' is a tally, which cannot be set", "set a variable.")
            # A `next` such as "total + die" reads previous(total), the value before the roll.
            is_carried_over = previous(name) in names_read
            if not is_carried_over:
                cause = f"the next roll would overwrite '{name}', whose next does not use it"
                raise entry.error(cause, f"give it only a start: {name} = {{ start = 0 }}.")
            sets.append((name, parse(entry, known_names, variable.expression.tree.kind)))
        return tuple(sets)


def _key_among(known: Iterable[str], what: str, key: str, entry: Entry) -> str:
    """A table's key, if it is one of the known names. Otherwise an error at its entry's place."""
    return entry.holding(key).one_of(known, what)


def _check_stops_or_rolls(rule: Entry) -> None:
    stops = bool(rule["stop"])
    rolls = any(rule[key] for key in _KEYS_THAT_ROLL)
    if stops and rule["stop"].value is not True:
        raise rule["stop"].expected("true; to go on, write roll = true")
    if stops == rolls:
        cause = "a rule must either stop or roll"
        if rule["set"]:
            cause += ", even with a set"
        raise rule.error(cause, 'give it stop = true, or roll = true, or roll = ["a"].')
    if stops and rule["label"] and not rule["set"]:
        raise rule["label"].error("a stop has no label of its own", "set stop under [words].")


def _read_free_pick(rule: Entry, is_choice: bool) -> Pick | None:
    """Which of `drop`, `aside` and `keep` is "any", if one is."""
    free = [pick for pick in PICKS if rule[pick].value == "any"]
    if not free:
        return None
    if not is_choice:
        fix = 'give a condition, such as "rank <= 2", to say which dice this strategy picks.'
        raise rule[free[0]].error("'any' works only in turn.choices", fix)
    if len(free) > 1:
        raise rule[free[1]].error("a move has only one 'any'", "give this one a condition.")
    return free[0]
