"""The data structures that describe a scene, and the functions that build its charts."""
