name: memrepo
description: Check the agent memory with the copy of memrepo {{version}} in this folder.

inputs:
  root:
    description: The memory root, from the top of the checkout.
    default: .agent-memory
  strict:
    description: Set to true to fail on warnings too.
    default: "false"

runs:
  using: composite
  steps:
    # To update: delete this folder and run "memrepo init --ci" with the newer memrepo.
    - name: Check the memory
      shell: bash
      env:
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_STRICT: ${{ inputs.strict }}
      run: |
        unpacked=$(mktemp -d)
        tar -xzf - -C "$unpacked" < "$GITHUB_ACTION_PATH/memrepo.tgz"
        bash "$unpacked/package/templates/ci/check.sh"
