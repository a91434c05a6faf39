"""Findings and what people decided -> Result: marks given by hand, adjustments and lateness."""
