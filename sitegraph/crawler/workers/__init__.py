"""Work that may leave this process: parsing and rendering."""
