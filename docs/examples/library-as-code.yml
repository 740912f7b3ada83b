# For the repository that holds library.toml. A pull request shows its plan, and a merge applies it.
# It needs the secret and the variables of github-actions.yml. Keep FLICKER_WRITE_KEY in the environment `library`, and
# let only the default branch use that.
name: Library
on:
  pull_request:
  push:
    branches: [main]
jobs:
  plan:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install Flicker
        working-directory: ${{ runner.temp }}
        env:
          URL: ${{ vars.FLICKER_ARCHIVE_URL }}
          SHA256: ${{ vars.FLICKER_ARCHIVE_SHA256 }}
        run: |
          curl --fail --silent --show-error --location --output flicker.tar.gz "$URL"
          echo "$SHA256  flicker.tar.gz" | sha256sum --check
          tar --strip-components=1 -xzf flicker.tar.gz
          echo "$PWD/bin" >> "$GITHUB_PATH"
      - run: flicker library plan . --prune
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_API_KEY }}
  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: library
    concurrency: library
    steps:
      - uses: actions/checkout@v4
      - name: Install Flicker
        working-directory: ${{ runner.temp }}
        env:
          URL: ${{ vars.FLICKER_ARCHIVE_URL }}
          SHA256: ${{ vars.FLICKER_ARCHIVE_SHA256 }}
        run: |
          curl --fail --silent --show-error --location --output flicker.tar.gz "$URL"
          echo "$SHA256  flicker.tar.gz" | sha256sum --check
          tar --strip-components=1 -xzf flicker.tar.gz
          echo "$PWD/bin" >> "$GITHUB_PATH"
      - run: flicker library apply . --prune --note "Commit $GITHUB_SHA"
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_WRITE_KEY }}
