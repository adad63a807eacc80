"""Optimal play: the best that can be done with the choices that the rules allow."""
