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
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # With history, a broken lock names the edits that broke it.
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install playspec
        run: python -m pip install "$PLAYSPEC_SOURCE"
      - name: Install a browser, unless there is one
        run: command -v google-chrome || command -v chromium || python -m playwright install --with-deps --only-shell chromium
      - name: Check every spec on every host
        run: playspec check --locked --report playspec-report
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: playspec-report
          path: playspec-report
