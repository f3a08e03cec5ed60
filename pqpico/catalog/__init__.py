"""The catalog: what can be measured. A scheme is a folder, and adding one edits no other file."""

from pqpico.catalog.loading import load
from pqpico.catalog.model import Field, Implementation, Operation, Scheme, Values
from pqpico.catalog.selection import select, select_one, shared_schemes

__all__ = ["Field", "Implementation", "Operation", "Scheme", "Values", "load", "select", "select_one", "shared_schemes"]
