"""Simulated students, and the audit that sets them on an exercise."""
