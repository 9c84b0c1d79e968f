"""From bytes to facts. Nothing here makes a request or keeps state, so any process can run it."""
