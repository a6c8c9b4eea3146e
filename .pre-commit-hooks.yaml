- id: edge-mcp-check
  name: edge-mcp check
  description: Find drift between a web app and its WebMCP tools.
  entry: edge-mcp check
  language: python
  # A change to any file, or a deletion, can break a tool.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
