"""What a test can say and do."""
