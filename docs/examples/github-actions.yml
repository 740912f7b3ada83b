# Fails a pull request whose agent files are stale. It needs a read-only key in the secret FLICKER_API_KEY, and two
# variables: FLICKER_SERVER, and FLICKER_REPOSITORY with the git URL of Flicker.
name: Agent config
on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
      - run: flicker harness sync --check
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_API_KEY }}
