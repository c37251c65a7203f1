"""Finds the projects among the sources, and cuts their files into programs."""
