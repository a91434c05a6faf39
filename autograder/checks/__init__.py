"""What a test can say and do. Standard library only, as it also runs on students' computers."""
