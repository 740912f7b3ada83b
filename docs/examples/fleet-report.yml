# For each project. It records what the default branch has after every push to it.
# It needs the secret and the variables of github-actions.yml.
name: Report agent config
on:
  push:
    branches: [main]
jobs:
  report:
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
      - run: flicker fleet report
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_API_KEY }}
