name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - name: Install micromamba, for the Python SDK
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2

      - name: Run every check and test
        if: runner.os == 'Linux'
        run: |
          # Chromium's sandbox needs user namespaces, which Ubuntu grants only to installed programs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      # The other tests need X11, D-Bus, /proc or Unix file modes.
      - name: Run the portable tests
        if: runner.os != 'Linux'
        run: |
          npm ci
          CI=false npm test -- test/common/ test/gate/ test/relay/ test/watch/

      - name: Build unsigned packages
        if: github.ref_type != 'tag' || runner.os == 'Linux'
        env:
          # Lets a pull request be signed ad hoc, with no certificate, as Apple silicon requires.
          CSC_FOR_PULL_REQUEST: 'true'
        run: npm run package -- -c.mac.identity=- -c.mac.hardenedRuntime=false

      - name: Build, sign and notarise for macOS
        if: github.ref_type == 'tag' && runner.os == 'macOS'
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: npm run package -- -c.forceCodeSigning=true

      - name: Build and sign for Windows
        if: github.ref_type == 'tag' && runner.os == 'Windows'
        env:
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
        run: npm run package -- -c.forceCodeSigning=true

      - name: Smoke test the package, on a desktop of its own
        if: runner.os == 'Linux'
        run: |
          xvfb-run -a dbus-run-session -- sh -c \
            'printf password | gnome-keyring-daemon --unlock --components=secrets && npm run package:smoke'
      - name: Smoke test the package
        if: runner.os != 'Linux'
        run: npm run package:smoke

      - uses: actions/upload-artifact@v4
        with:
          name: trackily-bridge-${{ runner.os }}
          path: |
            release/trackily-bridge-*
            !release/*.blockmap
          if-no-files-found: error
          compression-level: 0
