"""What every web app has: the browser, and the ways to register a tool."""
