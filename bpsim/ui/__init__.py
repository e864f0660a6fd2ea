"""The window: its controls, its panels and the thread that trains behind it."""
