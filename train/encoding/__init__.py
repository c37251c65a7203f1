"""Programs, errors and repairs as tensors, and the model's output as text."""
