"""The two contracts of each link: the tool's side, and the app's."""
