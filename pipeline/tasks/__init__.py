"""Makes tasks: surveys each project, draws breaks of its build, and has the compiler label them."""
