# For a project that follows its lock. A pull request fails if its agent files are not what flicker.lock gives, or if the
# lock goes against a mandate. The weekly run fails when there is something to upgrade, and blocks nobody.
#
# It needs a read-only key in the secret FLICKER_API_KEY, and three variables: FLICKER_SERVER, and
# FLICKER_ARCHIVE_URL and FLICKER_ARCHIVE_SHA256 for Flicker's Linux archive.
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
      # A pull request from a fork gets no secret.
      - if: env.FLICKER_API_KEY == ''
        run: flicker sync --check --offline
      - if: env.FLICKER_API_KEY != ''
        run: flicker sync --check
      - if: github.event_name == 'schedule'
        run: flicker upgrade --check
