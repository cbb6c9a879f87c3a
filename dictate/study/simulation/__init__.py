"""A simulated translator at the real workbench. Every key counts, and only keys reveal the reference."""
