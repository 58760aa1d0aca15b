#!/usr/bin/env bash
# Keeps one pull request open while the exported rule files are behind memory.
set -euo pipefail

memrepo() { node "$(dirname "$0")/../../dist/cli/memrepo.cjs" "$@" "--root=$INPUT_ROOT"; }
branch=memrepo/export

if memrepo export --check > /dev/null; then exit 0; fi
memrepo export
git switch -C "$branch"
git add -A
git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
  commit --signoff -m "chore: renew the exported agent rules"
git push --force origin "$branch"
if [[ -z $(gh pr list --head "$branch" --json number --jq '.[].number') ]]; then gh pr create --head "$branch" --fill; fi
