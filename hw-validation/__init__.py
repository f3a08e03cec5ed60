"""The bench: find a board, flash it, talk to it and recover it. Emulators can stand in for one."""
