"""The poker homework: its helper file, and what its hidden tests import."""
