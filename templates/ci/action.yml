name: memrepo
description: Check the agent memory with the copy of memrepo {{version}} in this folder.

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
    # To update: delete this folder and run "memrepo init --ci" with the newer memrepo.
    - name: Check the memory
      shell: bash
      env:
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_TASK: ${{ inputs.task }}
      run: |
        unpacked=$(mktemp -d)
        tar -xzf - -C "$unpacked" < "$GITHUB_ACTION_PATH/memrepo.tgz"
        bash "$unpacked/package/templates/ci/check.sh"
