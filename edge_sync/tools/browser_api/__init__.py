"""Where the app itself uses the browser's WebMCP API, and which of those uses are dropped."""
