#!/bin/sh
# Prints the verdict on a commit as JSON, and exits 0 only if it passed: check.sh COMMIT BASE [DEADLINE]
# It needs LAYOVER_URL and LAYOVER_API_TOKEN. In GitHub Actions:
#
#   - run: sh check.sh "$GITHUB_SHA" "${{ github.event.before }}" > verdict.json
#     env:
#       LAYOVER_URL: ${{ vars.LAYOVER_URL }}
#       LAYOVER_API_TOKEN: ${{ secrets.LAYOVER_API_TOKEN }}
commit=${1:?Give the commit to check}
base=${2:?Give the commit to compare it with}

# With the key, a job that is run again gets the same verdict, and pays for no second one.
verdict=$(layover trigger check "Check $commit against the base $base." \
  --ref "$commit" --key "$base..$commit" --wait --timeout "${3:-15m}" --json)
status=$?
printf '%s\n' "$verdict"
[ "$status" -eq 0 ] || exit "$status"

# An agent that gave no verdict has not passed the commit.
printf '%s' "$verdict" | node -e 'process.exit(JSON.parse(fs.readFileSync(0)).result?.outcome === "success" ? 0 : 1)'
