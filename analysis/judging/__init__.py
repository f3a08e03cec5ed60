"""Holds figures against others: an older run, silicon, a paper, or a budget."""
