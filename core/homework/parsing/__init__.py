"""Parse typed values and pasted output into values at steps."""
