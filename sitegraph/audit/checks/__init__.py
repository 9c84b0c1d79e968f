"""Each module declares its checks beside the functions that make them."""
