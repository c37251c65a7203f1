"""How often `fix` mends a build."""
