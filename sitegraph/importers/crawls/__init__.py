"""Another crawler's exports as a Crawl: `tables` finds the rows, `reading` sorts them, and `assembly` judges them."""
