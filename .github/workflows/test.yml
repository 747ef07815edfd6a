name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make lint docs-check
      # The next step would only skip its tests if no control plane could start.
      - run: make test PACKAGES=./internal/lab
      # The labs of real kubelets and OVN need root on Debian. Here their tests are skipped, and listed.
      - run: env -u CI make test

  race:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make test PACKAGES=./internal/lab
      - run: env -u CI make test-race
