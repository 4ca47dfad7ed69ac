"""Runs PyPTO-Pro tests on CPU torch, with each launch a dry run."""
