"""Corpora as a stream of training batches."""
