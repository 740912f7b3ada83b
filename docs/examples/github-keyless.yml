# The check of github-actions.yml with no secret. The server must trust this repository's jobs; see guides/ci.md.
#
# It needs the variables of that file. FLICKER_SERVER is also the trust's audience.
name: Agent config
on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    env:
      FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
      FLICKER_ID_AUDIENCE: ${{ vars.FLICKER_SERVER }}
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
      # A pull request from a fork gets no ID token.
      - run: |
          if [ -n "${ACTIONS_ID_TOKEN_REQUEST_URL:-}" ]; then
            flicker sync --check
          else
            flicker sync --check --offline
          fi
