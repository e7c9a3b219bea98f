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
    timeout-minutes: 90
    env:
      # Only a tagged build has a feed, and so looks for updates.
      FEED: ${{ github.ref_type == 'tag' && format('-c.publish.provider=generic -c.publish.url={0}/{1}/releases/latest/download', github.server_url, github.repository) || '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - name: Install micromamba, for the programs that tests take from conda-forge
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
          CI=false npx vitest run  test/common/ test/gate/ test/relay/ test/watch/ test/tools/ test/hosts/ test/link/ test/launcher/

      - name: Take the release notes from the changelog
        if: github.ref_type == 'tag'
        run: |
          test "v$(node -p "require('./package.json').version")" = "$GITHUB_REF_NAME"
          # A pre-release would become the latest release without the feed that installed apps ask for.
          [[ "$GITHUB_REF_NAME" != *-* ]] || exit 1
          awk -v heading="## ${GITHUB_REF_NAME#v}" '/^## /{ keep = $0 == heading; next } keep' CHANGELOG.md > packaging/release-notes.md
          test -s packaging/release-notes.md

      - name: Build unsigned packages
        if: github.ref_type != 'tag' || runner.os == 'Linux'
        env:
          # Lets a pull request be signed ad hoc, with no certificate, as Apple silicon requires.
          CSC_FOR_PULL_REQUEST: 'true'
        run: |
          read -ra feed <<< "$FEED"
          npm run package -- -c.mac.identity=- -c.mac.hardenedRuntime=false ${feed[@]+"${feed[@]}"}

      - name: Build, sign and notarise for macOS
        if: github.ref_type == 'tag' && runner.os == 'macOS'
        env:
          CSC_LINK: ${{ secrets.CSC_LINK }}
          CSC_KEY_PASSWORD: ${{ secrets.CSC_KEY_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          read -ra feed <<< "$FEED"
          npm run package -- -c.forceCodeSigning=true "${feed[@]}"
          # Without Apple's secrets, electron-builder only warns that it did not notarise.
          for app in release/mac*/*.app; do xcrun stapler validate "$app"; done

      - name: Build and sign for Windows
        if: github.ref_type == 'tag' && runner.os == 'Windows'
        env:
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
          ENDPOINT: ${{ vars.AZURE_SIGNING_ENDPOINT }}
          ACCOUNT: ${{ vars.AZURE_SIGNING_ACCOUNT }}
          PROFILE: ${{ vars.AZURE_CERTIFICATE_PROFILE }}
          PUBLISHER: ${{ vars.WINDOWS_PUBLISHER }}
        run: |
          read -ra feed <<< "$FEED"
          npm run package -- -c.forceCodeSigning=true "${feed[@]}" \
            "-c.win.azureSignOptions.endpoint=${ENDPOINT:?}" \
            "-c.win.azureSignOptions.codeSigningAccountName=${ACCOUNT:?}" \
            "-c.win.azureSignOptions.certificateProfileName=${PROFILE:?}" \
            "-c.win.azureSignOptions.publisherName=${PUBLISHER:?}"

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
            release/latest*.yml
            !release/*.blockmap
          if-no-files-found: error
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Publish the packages and their feed
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes ./*
