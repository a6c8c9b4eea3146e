"""`init`: the conventional folder, the page runtime and the note for coding agents."""
