#!/usr/bin/env bash
# The GitHub action's work: annotations from validate and, on a pull request, from check, with diff and the problems in
# the job summary. All of them always run, and the highest exit code is the result.
set -uo pipefail

if [[ ${INPUT_TASK:-} == export ]]; then exec bash "$(dirname "$0")/renew-export.sh"; fi

cli="$(dirname "$0")/../../dist/cli/memrepo.cjs"
messages=$(mktemp)
trap 'rm -f "$messages"' EXIT
status=0

memrepo() {
  node "$cli" "$@" "--root=$INPUT_ROOT" 2>> "$messages"
  local code=$?
  if ((code > status)); then status=$code; fi
}

# If this fails, the syntax guards say below that they cannot be run.
bash "$(dirname "$0")/install-engine.sh" "origin/${GITHUB_BASE_REF:-HEAD}" > /dev/null 2>> "$messages"

if [[ ${INPUT_STRICT:-} == true ]]; then
  memrepo validate --format github --strict
else
  memrepo validate --format github
fi

# An export may be behind, since another job renews it. A dry run fails only on what that job could not renew.
if ! node "$cli" export --check "--root=$INPUT_ROOT" > /dev/null 2>&1; then memrepo export --dry-run > /dev/null; fi

if [[ -n ${GITHUB_BASE_REF:-} ]]; then
  memrepo check "--base=origin/$GITHUB_BASE_REF" --format github
  before=$status
  status=0
  memrepo diff "--base=origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
  case $status in
    0) ;;
    1) echo "::error title=memrepo diff::This change breaks a recall check. The job summary names it." ;;
    *) echo "::error title=memrepo diff::No comparison with the base; the log says why. Does the checkout have fetch-depth: 0?" ;;
  esac
  if ((before > status)); then status=$before; fi
fi

# The list never fails the job. What should, has done so above.
node "$cli" status --team "--root=$INPUT_ROOT" >> "$GITHUB_STEP_SUMMARY" 2>> "$messages"

# Messages quote the repository's files, which the runner must not take for commands.
if [[ -s $messages ]]; then
  token=$(node -p 'crypto.randomUUID()')
  echo "::stop-commands::$token"
  cat "$messages"
  echo "::$token::"
fi
exit "$status"
