appId: app.trackily-bridge
artifactName: trackily-bridge-${version}-${os}-${arch}.${ext}
icon: assets/icon.png
directories:
  output: release
  buildResources: packaging
publish: null
extraMetadata:
  desktopName: trackily-bridge.desktop

beforeBuild: ./packaging/hooks.mjs
afterPack: ./packaging/hooks.mjs

files:
  - dist
  - '!dist/{licenses,demo-app.cjs}'
  - assets/**/*.png
  - from: node_modules/@github/keytar
    to: node_modules/@github/keytar
    filter: [package.json, LICENSE.md, lib/keytar.js]
# These run on the shipped Node, which cannot read inside an archive.
asarUnpack:
  - dist/!(main|engine|preload|updater).cjs
  - '**/*.node'
extraResources:
  - { from: LICENSE, to: licenses/trackily-bridge.txt }
  - { from: dist/licenses, to: licenses }
  - { from: dist/pages/licenses.md, to: licenses/pages.md }
electronLanguages: [en, fr]

# Each of the first three would let any program run its own code as the app, and so read its keychain items.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Apple silicon refuses a program whose signature the change of fuses has broken.
  resetAdHocDarwinSignature: true

mac:
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }
  category: public.app-category.business
  # The shipped Node needs it.
  minimumSystemVersion: '13.5'
  extendInfo:
    LSUIElement: true
    NSLocalNetworkUsageDescription: Trackily Bridge connects to your tracker, which may be on your local network.
  hardenedRuntime: true
  entitlements: packaging/mac/app.entitlements
  entitlementsInherit: packaging/mac/nested.entitlements
  files:
    - from: node_modules/@github/keytar/prebuilds/darwin-${arch}
      to: node_modules/@github/keytar/prebuilds/darwin-${arch}
  extraResources:
    - { from: packaging/bin/trackily-bridge, to: bin/trackily-bridge }

win:
  # Smart App Control also checks the libraries that a signed program loads.
  signExts: [.exe, .dll, .node]
  target:
    - { target: nsis, arch: [x64, arm64] }
  files:
    - from: node_modules/@github/keytar/prebuilds/win32-${arch}
      to: node_modules/@github/keytar/prebuilds/win32-${arch}
  extraResources:
    - { from: packaging/bin/trackily-bridge.cmd, to: bin/trackily-bridge.cmd }
nsis:
  oneClick: true
  perMachine: false
  buildUniversalInstaller: false
  installerLanguages: [en_US, fr_FR]
  include: packaging/windows/uninstall.nsh

linux:
  target: [deb, AppImage, tar.gz]
  # The plain name belongs to the command line.
  executableName: trackily-bridge-app
  syncDesktopName: true
  category: Utility
  maintainer: The Trackily Bridge maintainers
  files:
    - from: node_modules/@github/keytar/prebuilds/linux-${arch}
      to: node_modules/@github/keytar/prebuilds/linux-${arch}
  extraResources:
    - { from: packaging/bin/trackily-bridge, to: bin/trackily-bridge }
# The default would turn Chromium's sandbox off even where it works.
appImage:
  executableArgs: []
deb:
  recommends: [gnome-keyring | kwalletmanager | keepassxc]
  fpm: [packaging/linux/trackily-bridge=/usr/bin/trackily-bridge]
