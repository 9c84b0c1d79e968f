name: sitegraph
description: Check a built site's links and structure, and mark each fault at its line in the sources.
branding:
  icon: link
  color: blue

# An input that is left out is taken from sitegraph.toml or pyproject.toml.
inputs:
  source:
    description: The built site's folder, or a URL.
  sources:
    description: The folder of Markdown and templates that the site is built from.
  fail-on:
    description: Fail on a finding of this severity or worse (error, warning or info).
  baseline:
    description: A file of known findings, which do not fail.
  args:
    description: More flags for `sitegraph crawl`. Quotes group words; nothing is expanded.
  summary:
    description: Whether the Markdown report goes to the job's summary, in place of any file that the config names.
    default: "true"
  working-directory:
    description: Where to run, and to look for the config.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.15"
        update-environment: false # the job's later steps keep their own Python

    - name: Install sitegraph
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv --without-pip "$RUNNER_TEMP/sitegraph"
        "$PYTHON" -m pip --python "$RUNNER_TEMP/sitegraph" install --quiet "$GITHUB_ACTION_PATH"

    - name: Check the site
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # An input may hold a stranger's text, such as a branch's name, so none is written into the script.
      env:
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_SOURCES: ${{ inputs.sources }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SUMMARY: ${{ inputs.summary }}
      run: |
        programs="$RUNNER_TEMP/sitegraph/bin"
        if [ "$RUNNER_OS" = Windows ]; then programs="$RUNNER_TEMP/sitegraph/Scripts"; fi
        scratch=$(mktemp -d "$RUNNER_TEMP/sitegraph-XXXXXX")

        command=("$programs/sitegraph" crawl)
        if [ -n "$INPUT_SOURCES" ]; then command+=("--sources=$INPUT_SOURCES"); fi
        if [ -n "$INPUT_FAIL_ON" ]; then command+=("--fail-on=$INPUT_FAIL_ON"); fi
        if [ -n "$INPUT_BASELINE" ]; then command+=("--baseline=$INPUT_BASELINE"); fi
        if [ "$INPUT_SUMMARY" = true ]; then command+=("--markdown=$scratch/summary.md"); fi
        if [ -n "${INPUT_ARGS//[[:space:]]/}" ]; then
          xargs printf '%s\0' <<< "$INPUT_ARGS" > "$scratch/args"
          while IFS= read -r -d '' word; do command+=("$word"); done < "$scratch/args"
        fi
        if [ -n "$INPUT_SOURCE" ]; then command+=(-- "$INPUT_SOURCE"); fi

        status=0
        "${command[@]}" || status=$?
        if [ -f "$scratch/summary.md" ]; then cat "$scratch/summary.md" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
