"""Live classes: their rooms, what the lecturer and the students see, and the scenes made of responses."""
