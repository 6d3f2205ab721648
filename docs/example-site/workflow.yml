on: pull_request
jobs:
  films:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # From a copy of frameaudit's infra folder. Or name the repository: OWNER/frameaudit/infra/action@main.
      - uses: ./infra/action
        with:
          wheel: ${{ vars.FRAMEAUDIT_WHEEL }}
          options: --fail-on-change
