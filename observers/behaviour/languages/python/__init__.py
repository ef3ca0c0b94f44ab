"""Reads, runs and records Python for replay. The host copies this package to a temporary folder."""
