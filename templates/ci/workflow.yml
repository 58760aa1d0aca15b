name: Agent memory

# No filter on paths: a change to code can make a memory that cites it stale.
on:
  pull_request:
  push:
    branches: [{{branch}}]
  merge_group:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

# The check needs no secret and writes nothing, so it is the same for a fork's pull request.
permissions:
  contents: read

jobs:
  memory:
    if: github.event_name != 'schedule' && github.event_name != 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
          # A root of "extends" may be a submodule. A private one needs a token that can read it.
          submodules: true
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          package-manager-cache: false
      - uses: {{action}}
        with:
          root: {{root}}

  # Promotions never touch the exported rule files, so that they cannot conflict. This job proposes their renewal.
  # A pull request made with the workflow's own token starts no checks by itself. Close and reopen it, or store a token
  # that may write contents and pull requests as the secret MEMREPO_EXPORT_TOKEN.
  export:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: true
          token: ${{ secrets.MEMREPO_EXPORT_TOKEN || github.token }}
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          package-manager-cache: false
      - uses: {{action}}
        env:
          GH_TOKEN: ${{ secrets.MEMREPO_EXPORT_TOKEN || github.token }}
        with:
          root: {{root}}
          task: export
