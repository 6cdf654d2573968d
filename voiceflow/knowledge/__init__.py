"""What a step can look up."""
