# To update: delete this folder and run "memrepo init --ci" with the newer memrepo.
memrepo:
  # Every pipeline has this stage, and GitLab starts none for it alone. So the job joins the pipelines that run your
  # tests, and never makes one that could pass without them.
  stage: .post
  needs: []
  inherit:
    default: [tags]
  image: node:22
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    MEMREPO_ROOT: {{root}}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH
  script:
    - unpacked=$(mktemp -d) && tar -xzf {{folder}}/memrepo.tgz -C "$unpacked"
    - |
      base=${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}
      if [ -z "$base" ] && [ "${CI_COMMIT_BRANCH:-}" != "${CI_DEFAULT_BRANCH:-}" ]; then
        git fetch -q origin "+refs/heads/$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
        base=$(git merge-base HEAD "origin/$CI_DEFAULT_BRANCH" || true)
      fi
    - bash "$unpacked/package/templates/ci/install-engine.sh" "$base"
    - memrepo() { node "$unpacked/package/dist/cli/memrepo.cjs" "$@"; }
    - memrepo status --team
    - memrepo validate
    - memrepo export --check > /dev/null || memrepo export --dry-run > /dev/null
    - |
      if [ -n "$base" ]; then
        memrepo check --base "$base"
        memrepo diff --base "$base"
      fi
