name: Agent memory

# No filter on paths: a change to code can make a memory that cites it stale.
on:
  pull_request:
  push:
    branches: [{{branch}}]

# The job needs no secret and writes nothing, so it is the same for a fork's pull request.
permissions:
  contents: read

jobs:
  memory:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: {{action}}
        with:
          root: {{root}}
