"""What can be told about Python code without running it."""
