"""What the modules for changed interfaces, includes and links share."""
