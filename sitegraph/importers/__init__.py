"""Other people's files: lists of URLs, of sites and of links."""
