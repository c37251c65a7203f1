"""A model at an endpoint plays tasks, for `evaluate`."""
