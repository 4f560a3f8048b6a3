name: playspec

on: [push, pull_request]

# A pull request's playspec.toml can name programs, so this job gets no secret and writes nothing.
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      # Add @TAG or @COMMIT to pin it.
      PLAYSPEC_SOURCE: "git+https://example.invalid/playspec.git"
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # With history, a broken lock names the edits that broke it.
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install playspec
        run: python -m pip install "$PLAYSPEC_SOURCE"
      - name: Install a browser, unless there is one
        run: command -v google-chrome || command -v chromium || python -m playwright install --with-deps --only-shell chromium
      - name: Check every spec on every host
        run: playspec check --locked --report playspec-report
      - name: Show what the pull request does to play
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: |
          base="refs/remotes/origin/$GITHUB_BASE_REF"
          git rev-parse -q --verify "$base" > /dev/null ||
            git fetch --no-tags --depth=1 origin "+refs/heads/$GITHUB_BASE_REF:$base"
          specs=':(glob)**/play_spec.json'
          {
            git -c core.quotePath=false ls-files "$specs" | while IFS= read -r spec; do
              printf '\n---\n\n    %s\n\n' "$spec"
              if git cat-file -e "$base:./$spec" 2> /dev/null; then
                playspec diff --markdown "$base:./$spec" "./$spec" < /dev/null ||
                  echo "This spec could not be compared with the base branch. The log says why."
              else
                echo "This spec is new: the base branch has nothing to compare it with."
              fi
            done
            git diff --no-renames --name-only --diff-filter=D "$base" HEAD -- "$specs" |
              sed 's/^/\n---\n\n    /; s/$/\n\nThis spec was removed./'
          } >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: playspec-report
          path: playspec-report
