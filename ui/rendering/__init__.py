"""From a URL to a scene with its title, question and lecture position."""
