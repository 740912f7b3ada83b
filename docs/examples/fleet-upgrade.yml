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
      - run: cargo install --locked --git "$FLICKER_REPOSITORY" flicker
        env:
          FLICKER_REPOSITORY: ${{ vars.FLICKER_REPOSITORY }}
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
