name: crosscheck
description: Check that a pull request keeps the project's behaviour and speed, as crosscheck.json says.
inputs:
  base:
    description: The branch to compare with. By default the pull request's base, or else that of crosscheck.json.
    default: ${{ github.base_ref }}
  args:
    description: More options for crosscheck check, one on each line, such as --only=behaviour.
    default: ""
  check:
    description: With false, only put crosscheck on the PATH of later steps.
    default: "true"
outputs:
  bundle:
    description: The path of the file that holds all the evidence, for crosscheck verify.
    value: ${{ runner.temp }}/crosscheck/bundle.json
runs:
  using: composite
  steps:
    - name: Install crosscheck
      shell: bash
      run: |
        cd "$RUNNER_TEMP"
        deno=$(npx -y deno@2.9.6 eval 'console.log(Deno.execPath())')
        # Deno stays off the PATH, since the project may have its own.
        mkdir -p crosscheck/bin
        printf '#!/usr/bin/env bash\nexec %q run -A --quiet --no-config --no-lock %q "$@"\n' \
          "$deno" "$GITHUB_ACTION_PATH/cli.ts" >crosscheck/bin/crosscheck
        chmod +x crosscheck/bin/crosscheck
        echo "$RUNNER_TEMP/crosscheck/bin" >>"$GITHUB_PATH"
    - name: Check the change
      if: inputs.check == 'true'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
      run: |
        # The default checkout has one commit, and the merge base lies further back.
        if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
          git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" '+refs/heads/*:refs/remotes/origin/*' || true
        fi
        out=$RUNNER_TEMP/crosscheck status=0
        words=(check --annotations --out "$out/report.md" --bundle "$out/bundle.json")
        if [[ $BASE ]]; then words+=(--base "$BASE"); fi
        while IFS= read -r word; do if [[ $word ]]; then words+=("$word"); fi; done <<<"$ARGS"
        rm -f "$out/report.md" "$out/bundle.json"
        crosscheck "${words[@]}" || status=$?
        if [[ -e $out/report.md ]]; then cat "$out/report.md" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
