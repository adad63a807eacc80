"""The best play: the most that can be done with the choices that the rules allow.

A turn in which the player may make any of `turn.choices`, and follows no strategy, is a Markov
decision process. The modules, in the order in which to read them:

1. `choice_rules` says what there is to choose. `choices` lists the process, and `choice_graph`
   orders it for backward induction.
2. `turn_solver` finds the best turn, given what each score is worth. `free_player` does so from
   every standing of a `totals_grid`.
3. `solo`, `match`, `race` and `many_players` work out what a score is worth in each kind of game.
   `problems` chooses among them.
4. `advice` and `stopping` sum up the result for a reader.
"""

from dicebook.optimal.problems import best_play

__all__ = ["best_play"]
