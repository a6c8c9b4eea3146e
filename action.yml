name: edge-mcp
description: Find and repair drift between a web app and its WebMCP tools, on each pull request.
branding:
  icon: refresh-cw
  color: blue

inputs:
  mode:
    description: >-
      `pr` proposes the changes in a pull request into the author's branch, `check` only reports,
      and `patch` leaves the changes uncommitted for later steps.
    default: pr
  engine:
    description: "`anthropic`, `copilot` or `builtin`. By default, the one that has credentials."
  model:
    description: The engine's model.
  anthropic-api-key:
    description: The key of the `anthropic` engine.
  copilot-token:
    description: The token of the `copilot` engine; a fine-grained one, an App's or the workflow's, with Copilot Requests.
  github-token:
    description: Fetches history, pushes the branch, and writes the pull request and the comment.
    default: ${{ github.token }}
  working-directory:
    description: The app's folder.
    default: .
  file:
    description: The tool files or folders, one a line, relative to the app. By default they are found.
  max-cost-usd:
    description: The most that one run may spend on the model.
  strict:
    description: "`true` fails the job on any finding, and where a tool's file could not be read."
    default: "false"
  unsafe:
    description: "`true` also applies the repairs that are only suggested, such as deleting a tool."
    default: "false"

outputs:
  changed:
    description: "`true` if the run has changes to tool files."
    value: ${{ steps.publish.outputs.changed }}
  errors:
    description: The number of `error` findings in the head commit; in `patch` mode, of those left.
    value: ${{ steps.publish.outputs.errors }}
  pr-url:
    description: The address of the open pull request with the changes, if there is one.
    value: ${{ steps.publish.outputs.pr-url }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.publish.outputs.report }}
  sarif:
    description: The path of the head commit's findings as SARIF, or empty if it was not checked.
    value: ${{ steps.publish.outputs.sarif }}

runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
      with:
        version: 0.14.0
        working-directory: ${{ github.action_path }}
        enable-cache: true
        cache-dependency-glob: action-requirements.txt
        cache-suffix: edge-mcp
        add-problem-matchers: false

    - id: install
      name: Install edge-mcp
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        VENV: ${{ runner.temp }}/edge-mcp-venv
        UV_NO_CONFIG: "1"
        PYTHON_VERSION: "3.13"
      run: |
        uv venv --quiet --no-project --allow-existing --python "$PYTHON_VERSION" "$VENV"
        uv pip install --quiet --python "$VENV" --no-deps --requirements action-requirements.txt
        uv pip install --quiet --python "$VENV" --no-deps --no-build-isolation .
        echo "python=$(uv python find "$VENV")" >> "$GITHUB_OUTPUT"

    # The GitHub token and the engines' keys never meet in one step. With -I, Python imports
    # nothing from the repository.
    - id: prepare
      name: Fetch the pull request
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: |
        "$PYTHON" -I -X utf8 -m edge_sync.github prepare

    - id: examine
      name: Examine the tools
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        STATE: ${{ steps.prepare.outputs.state }}
        INPUT_ENGINE: ${{ inputs.engine }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_FILE: ${{ inputs.file }}
        INPUT_MAX_COST_USD: ${{ inputs.max-cost-usd }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_UNSAFE: ${{ inputs.unsafe }}
        INPUT_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_COPILOT_TOKEN: ${{ inputs.copilot-token }}
        GITHUB_TOKEN: ""
        GH_TOKEN: ""
      run: |
        "$PYTHON" -I -X utf8 -m edge_sync.github examine

    - id: publish
      name: Publish the result
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        STATE: ${{ steps.prepare.outputs.state }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        IS_WORKFLOW_TOKEN: ${{ inputs.github-token == github.token }}
      run: |
        "$PYTHON" -I -X utf8 -m edge_sync.github publish
