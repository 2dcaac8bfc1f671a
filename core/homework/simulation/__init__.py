"""Predict what a program with given mistakes prints."""
