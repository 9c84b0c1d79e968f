"""The flow view: how sections link to each other, menus aside."""
