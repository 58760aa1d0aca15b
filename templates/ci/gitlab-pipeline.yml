include:
  - local: {{job}}

# This lets the job run while it is the only one. Delete it when you add a job of your own, whose pipelines it then joins.
memrepo:
  stage: test
  rules:
    - if: $CI_COMMIT_BRANCH
