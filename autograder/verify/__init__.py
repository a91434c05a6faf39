"""An instructor's proof that an assignment is sound."""
