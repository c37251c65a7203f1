"""Disks and buckets, JSON Lines, atomic writes, locks, caches, diffs and line ends."""
