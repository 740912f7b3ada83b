# The check of github-actions.yml with no secret. The server must trust this repository's jobs; see teams.md.
#
# It needs two variables: FLICKER_SERVER, which is also the trust's audience, and FLICKER_REPOSITORY with the git URL of
# Flicker.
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
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
      # A pull request from a fork gets no ID token.
      - run: |
          if [ -n "${ACTIONS_ID_TOKEN_REQUEST_URL:-}" ]; then
            flicker harness sync --check
          else
            flicker harness sync --check --offline
          fi
