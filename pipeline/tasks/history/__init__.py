"""Tasks from git history: breaks that were committed, and changes that are replayed in part."""
