"""What a static host makes of a built folder: one module a host, and one server over any of them."""
