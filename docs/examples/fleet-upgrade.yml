# For one repository of the platform team. Each weekday it opens the upgrades' pull requests, and fails if a project is
# overdue. It needs the variables of github-actions.yml, and two secrets: FLICKER_WRITE_KEY, and FLEET_TOKEN, a GitHub
# token that may push to the projects' repositories and open pull requests there.
name: Upgrade the fleet
on:
  schedule:
    - cron: "0 6 * * 1-5"
  workflow_dispatch:
concurrency: fleet
jobs:
  upgrade:
    runs-on: ubuntu-latest
    steps:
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
      - run: gh auth setup-git && flicker fleet upgrade --pr
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_WRITE_KEY }}
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
      - if: ${{ !cancelled() }}
        run: flicker fleet status --check
        env:
          FLICKER_SERVER: ${{ vars.FLICKER_SERVER }}
          FLICKER_API_KEY: ${{ secrets.FLICKER_WRITE_KEY }}
