name: ackaudit
description: Tests whether a Kafka service or its settings lose records, and writes the job summary

inputs:
  command:
    description: "`test` for service files, or `audit` for configuration files"
    default: test
  files:
    description: The files, one on each line. For `test`, the default is ackaudit.toml
    default: ""
  options:
    description: Options of the command, separated by whitespace. No shell interprets them
    default: ""
  working-directory:
    description: The directory that the command runs in
    default: .
  binary:
    description: The path of an ackaudit binary. By default, the action installs its own version
    default: ""

outputs:
  exit-code:
    description: 0 passed, 1 a required guarantee broke, 2 bad input, 3 inconclusive
    value: ${{ steps.run.outputs.exit-code }}
  report:
    description: The directory of the HTML report. Empty if no run was saved
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    - id: install
      if: inputs.binary == ''
      shell: bash
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ github.token }}
      run: '"$GITHUB_ACTION_PATH/integrations/github-action/install"'
    - id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BINARY: ${{ inputs.binary || steps.install.outputs.binary }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_OPTIONS: ${{ inputs.options }}
      run: '"$GITHUB_ACTION_PATH/integrations/github-action/run"'
