"""Cures that carry a change which git shows to the users that it left behind."""
