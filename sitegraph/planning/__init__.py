"""Sites that might be: a part of one, or one with edits made."""
