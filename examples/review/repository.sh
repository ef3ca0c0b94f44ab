#!/bin/sh
# Makes the example's repository in the new folder $1. Its two commits always have the same ids.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir "$1"
cd "$1"
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=Example GIT_AUTHOR_EMAIL=example@example.com GIT_AUTHOR_DATE="1700000000 +0000"
export GIT_COMMITTER_NAME=Example GIT_COMMITTER_EMAIL=example@example.com GIT_COMMITTER_DATE="1700000000 +0000"
git init -q -b main
for side in base head; do
  cat "$here/$side/pages.ts" >pages.ts
  git add pages.ts
  git commit -qm "$side"
done
