"""Links, downloads and HTML files made from a scene."""
