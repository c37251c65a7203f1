"""Decides whether a model's reply may change the code, and carries its changes over."""
