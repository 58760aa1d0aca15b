name: memrepo
description: Check the repository's agent memory, and report what a pull request changes in it.

inputs:
  root:
    description: The memory root, from the top of the checkout.
    default: .agent-memory
  strict:
    description: Set to true to fail on warnings too.
    default: "false"
  task:
    description: Set to export to open a pull request that renews the exported rule files.
    default: check

runs:
  using: composite
  steps:
    # Installs the tools that this commit's lock file lists, without their install scripts.
    - name: Build memrepo
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/setup.js"
    - name: Check the memory
      shell: bash
      env:
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_TASK: ${{ inputs.task }}
      run: bash "$GITHUB_ACTION_PATH/templates/ci/check.sh"
