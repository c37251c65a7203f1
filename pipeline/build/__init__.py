"""Filters, duplicates, the labeller and the shard writer."""
