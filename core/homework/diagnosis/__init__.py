"""Compare an answer with the correct run, search for its cause, and word the verdict."""
