"""What every view shares: its subject, heading, names and colours."""
