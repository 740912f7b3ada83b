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
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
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
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
      - run: flicker library apply . --prune --note "Commit $GITHUB_SHA"
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_WRITE_KEY }}
