"""What the judge pays for patches to tasks, and how fast it is."""
