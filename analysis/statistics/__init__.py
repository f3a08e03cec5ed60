"""Turns a run's samples into figures."""
