"""What the fast paths share: a compiler that is paused, and rewound after each text."""
