#!/usr/bin/env bash
# The copy of memrepo in a repository holds no native code. If a memory here, or in the commit given as $1, has a syntax
# guard, this installs ast-grep beside the copy, at locked versions and hashes, and without install scripts.
set -euo pipefail

package=$(cd "$(dirname "$0")/../.." && pwd)
if [[ -d $package/dist/parsers ]]; then exit; fi

has_guard() { git grep -qE --recurse-submodules "syntax[\"']? *:" "$@" -- ':/*memories/*.md' 2> /dev/null; }
has_guard || has_guard "${1:-HEAD}" || exit 0

# Outside the checkout, so that a pull request's .npmrc has no say.
cd "$package"
mkdir -p dist/parsers
cd dist/engine/packages
npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund
node -e 'for (const name of ["go", "java", "python", "rust"])
  fs.copyFileSync(require(`@ast-grep/lang-${name}`).libraryPath, `../../parsers/${name}-${process.platform}-${process.arch}.so`)'
mv node_modules ..
