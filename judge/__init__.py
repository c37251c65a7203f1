"""Whether a repair builds, is careful, is equivalent and passes; rewards."""
