"""A corpus as prompts and answers for language models."""
