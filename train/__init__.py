"""Corpus to tensors, the program-feedback graph, the model and its training."""
