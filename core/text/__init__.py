"""Formatting and parsing of numbers, and message templates."""
