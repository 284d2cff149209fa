"""What the players share."""
