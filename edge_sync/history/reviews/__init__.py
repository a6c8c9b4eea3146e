"""When each tool was last looked at, and which of its reviews are answered."""
