name: frameaudit
description: Audits narrated, subtitled films, and lists their defects and what changed since they were approved.
inputs:
  wheel:
    description: The path or the URL of the wheel that `make dist` builds.
    required: true
  films:
    description: Films or folders of films, one a line. Without any, the films of frameaudit.toml are rendered and audited.
    default: ""
  options:
    description: Further flags, such as `--fail-on-change`, with spaces between them.
    default: ""
  artifact:
    description: The name under which the reports are kept.
    default: audits
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      with:
        path: ~/.cache/frameaudit/models
        key: frameaudit-models
    - name: Install frameaudit
      shell: bash
      env:
        WHEEL: ${{ inputs.wheel }}
      run: '"$GITHUB_ACTION_PATH/install.sh"'
    - name: Audit the films
      shell: bash
      env:
        FILMS: ${{ inputs.films }}
        OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/audit.sh"'
    - uses: actions/upload-artifact@v4
      if: always()
      with:
        name: ${{ inputs.artifact }}
        path: audits
