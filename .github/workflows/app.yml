name: App

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An app runs on the release that built it and on later ones, so these are old ones.
          - { system: linux, runner: ubuntu-22.04, app: dist/bpsim }
          - { system: windows, runner: windows-2022, app: dist/bpsim }
          - { system: macos-arm64, runner: macos-15, app: dist/bpsim.app }
          - { system: macos-intel, runner: macos-15-intel, app: dist/bpsim.app }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt needs, and a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends xvfb xdotool fonts-dejavu-core \
            libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libx11-xcb1 libxkbcommon-x11-0 \
            libxcb-{cursor0,icccm4,image0,keysyms1,randr0,render-util0,shape0,shm0,sync1,util1,xfixes0,xkb1} \
            libwayland-{client0,cursor0}
      - name: Build
        run: python resources/packaging/build.py
      - name: Check
        run: python resources/packaging/check.py ${{ matrix.app }}
      - uses: actions/upload-artifact@v5
        with:
          name: bpsim-${{ matrix.system }}
          path: dist/bpsim-*
          compression-level: 0
          if-no-files-found: error
