"""A program as lines that each have candidates: their spacing, blocks and names."""
