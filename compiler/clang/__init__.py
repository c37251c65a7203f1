"""All that knows clang: its flags, its wording and its fast path."""
