"""A call on any target: its inputs, its request, and the verdict on its outputs."""
