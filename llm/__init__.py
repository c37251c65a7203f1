"""One client for OpenAI-compatible endpoints, and the reading of a model's answer."""
