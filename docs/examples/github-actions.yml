# For a project that follows its lock. A pull request fails if its agent files are not what flicker.lock gives, or if the
# lock goes against a mandate. The weekly run fails when there is something to upgrade, and blocks nobody.
#
# It needs a read-only key in the secret FLICKER_API_KEY, and two variables: FLICKER_SERVER, and FLICKER_REPOSITORY with
# the git URL of Flicker.
name: Agent config
on:
  pull_request:
  schedule:
    - cron: "0 6 * * 1"
jobs:
  check:
    runs-on: ubuntu-latest
    env:
      FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
      FLICKER_API_KEY: ${{ secrets.FLICKER_API_KEY }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
          FLICKER_API_KEY: ""
      # A pull request from a fork gets no secret.
      - if: env.FLICKER_API_KEY == ''
        run: flicker harness sync --check --offline
      - if: env.FLICKER_API_KEY != ''
        run: flicker harness sync --check
      - if: github.event_name == 'schedule'
        run: flicker harness upgrade --check
