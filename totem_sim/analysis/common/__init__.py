"""What the analyses share: options, results and wording."""
