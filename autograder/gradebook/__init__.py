"""The record of a term: its imports, who is who, and what people decided. With Findings, that gives each Result."""
