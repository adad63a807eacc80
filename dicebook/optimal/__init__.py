"""Find the best play: the most that a player can get with the choices that the rules allow.

A turn in which the player may make any of `turn.choices`, and follows no strategy, is a Markov
decision process. The modules, in the order in which to read them:

1. `choice_rules`, `allowed_moves` and `free_picks` say what there is to choose. `choices` lists the
   process, and `choice_graph` orders it for backward induction.
2. `turn_solver` solves one turn, given what each score is worth. `best_turn` does so from every
   standing of a `totals_grid`, and `free_player` builds such turns.
3. `solo`, `solo_rounds`, `match`, `race_solver` and `many_players` work out what a score is worth
   in each kind of game. `problems` chooses among them.
4. `advice`, `stopping` and `stopping_tables` sum up the result for a reader.
"""

from dicebook.optimal.problems import best_play

__all__ = ["best_play"]
