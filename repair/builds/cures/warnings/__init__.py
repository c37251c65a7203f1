"""The standard cures of warnings that a build makes errors."""
