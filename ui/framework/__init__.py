"""The types and shared widgets that every lesson is written with."""
