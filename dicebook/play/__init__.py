"""The rules as one pure step, the reference simulator, and mass simulation."""
