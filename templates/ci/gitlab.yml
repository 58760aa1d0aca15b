# To update: delete this folder and run "memrepo init --ci" with the newer memrepo.
memrepo:
  image: node:22
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    MEMREPO_ROOT: {{root}}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - unpacked=$(mktemp -d) && tar -xzf {{folder}}/memrepo.tgz -C "$unpacked"
    - bash "$unpacked/package/templates/ci/install-engine.sh" "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}"
    - memrepo() { node "$unpacked/package/dist/cli/memrepo.cjs" "$@"; }
    - memrepo status --team
    - memrepo validate
    - memrepo export --check > /dev/null || memrepo export --dry-run > /dev/null
    - |
      if [ -n "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}" ]; then
        memrepo check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
        memrepo diff --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      fi
