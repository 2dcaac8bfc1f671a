"""Importing a user's file on any page."""
