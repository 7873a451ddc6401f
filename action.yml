name: candlint
description: Checks the memory that AI agents write against the policy of the base branch.
branding:
  icon: shield
  color: yellow

inputs:
  base:
    description: The ref to compare with and to take the policy from. By default it follows from the event.
    default: ""
  args:
    description: More arguments for `candlint check`, such as paths or `--changed-only`, one a line.
    default: ""
  checksums:
    description: The SHA-256 digest of the release's SHA256SUMS file. With it, a pin by commit hash takes the release's binary.
    default: ""
  extends:
    description: A configuration file to build on, whether or not the repository asks for it.
    default: ""
  sarif:
    description: A file to write a SARIF report to, beside the annotations.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .

runs:
  using: composite
  steps:
    # Keep this step first: after a nested action, the two contexts can name that action instead.
    - name: Download a release of candlint
      id: download
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
        CHECKSUMS: ${{ inputs.checksums }}
      run: .ci/release/download "$RUNNER_TEMP/candlint/bin"

    - name: Identify the source of candlint
      id: source
      if: steps.download.outputs.done != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        files=$(find "$PWD"/{Cargo.toml,Cargo.lock,build.rs,src,rules} -type f | LC_ALL=C sort)
        # As arguments, since Git Bash translates only those to Windows paths.
        digest=$({ echo "$files"; tr '\n' '\0' <<< "$files" | xargs -0 git hash-object; } | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    - name: Restore the binary
      id: restore
      if: steps.download.outputs.done != 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/candlint/bin
        key: candlint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    # In the action's own folder, so that the checked repository's Cargo and rustup settings have no say.
    - name: Build candlint
      if: steps.download.outputs.done != 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        toolchain=$(sed -n 's/^rust-version = "\(.*\)".*/\1/p' Cargo.toml)
        rustup toolchain install "$toolchain" --profile minimal --no-self-update
        rustup run "$toolchain" cargo install --locked --force --path . --root "$RUNNER_TEMP/candlint"

    # Now rather than when the job ends, since a job with findings fails and would save nothing.
    - name: Save the binary
      if: steps.download.outputs.done != 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/candlint/bin
        key: ${{ steps.restore.outputs.cache-primary-key }}

    - name: Run candlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        ARGS: ${{ inputs.args }}
        EXTENDS: ${{ inputs.extends }}
        SARIF: ${{ inputs.sarif }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BEFORE: ${{ github.event.before }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
      run: |
        if [[ -n $BASE ]]; then
          range="--base=$BASE"
        elif [[ $GITHUB_EVENT_NAME == pull_request ]]; then
          range="--base=refs/remotes/origin/$GITHUB_BASE_REF"
        elif [[ $GITHUB_EVENT_NAME == pull_request_target ]]; then
          echo "::error::pull_request_target checks out the base by default, so no change would be checked. Use pull_request, or check out the head and set the input 'base'."
          exit 2
        elif [[ $GITHUB_EVENT_NAME == merge_group ]]; then
          range="--base=$QUEUE_BASE"
        elif [[ -n $DEFAULT_BRANCH && $GITHUB_REF != "refs/heads/$DEFAULT_BRANCH" ]]; then
          # Not the branch's previous push, which could have weakened the policy.
          range="--base=refs/remotes/origin/$DEFAULT_BRANCH"
        elif [[ $GITHUB_EVENT_NAME == push && $BEFORE == *[!0]* ]]; then
          range="--base=$BEFORE"
        else
          range=--history
        fi

        args=("$range")
        if [[ -n ${EXTENDS-} ]]; then args+=("--extends=$EXTENDS"); fi
        while read -r arg; do
          if [[ -n $arg ]]; then args+=("$arg"); fi
        done <<< "$ARGS"

        candlint="$RUNNER_TEMP/candlint/bin/candlint"
        if [[ -n $SARIF ]]; then
          # Findings (status 1) are left for the run below to show.
          "$candlint" check --format=sarif --output="$SARIF" "${args[@]}" || [[ $? == 1 ]] || exit 2
        fi
        if [[ -n ${GITHUB_STEP_SUMMARY-} ]]; then
          "$candlint" check --format=markdown "${args[@]}" >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        fi
        "$candlint" check --format=github "${args[@]}"
