"""Call a user's function or class on probes. The server never imports a user's code."""
