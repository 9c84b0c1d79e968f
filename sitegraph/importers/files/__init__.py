"""Archives, workbooks and JSON as rows, whatever the rows mean."""
