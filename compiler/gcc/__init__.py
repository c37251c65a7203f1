"""All that knows gcc: its flags, its wording and its fast path."""
