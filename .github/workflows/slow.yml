name: Slow tests

on:
  schedule:
    - cron: "17 2 * * 6"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of an earlier run, to repeat it

permissions:
  contents: read

jobs:
  test:
    name: make ${{ matrix.target }} with seed ${{ inputs.seed || github.run_id }}
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        # The seed also chooses the cases of the property tests, and the sample of kills.
        target: [test, test-slow]
    env:
      UPGRADE_TEST_SEED: ${{ inputs.seed || github.run_id }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The next step would only skip its tests if no control plane could start.
      - run: make test PACKAGES=./internal/lab
      # The labs that need root on Debian are skipped, and listed.
      - run: env -u CI make ${{ matrix.target }}
