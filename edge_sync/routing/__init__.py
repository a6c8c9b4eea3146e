"""The pages and endpoints of an app: plain values, a table of them, and readers for plug-ins."""
