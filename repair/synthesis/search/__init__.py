"""The search for one program, and what it learns from each error."""
