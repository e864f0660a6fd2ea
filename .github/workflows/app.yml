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
          # The Linux app needs the glibc that built it, so that runner is an old one. On a Mac, build.py chooses
          # the wheels of the oldest macOS that is supported, whatever the runner has.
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
          python-version: "3.12" # the one that resources/packaging/versions.txt is for
      - name: Install the libraries that Qt needs, and a screen
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends xvfb xdotool xclip fonts-dejavu-core fonts-noto-cjk \
            libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libx11-xcb1 libxkbcommon-x11-0 \
            libxcb-{cursor0,icccm4,image0,keysyms1,randr0,render-util0,shape0,shm0,sync1,util1,xfixes0,xkb1} \
            libwayland-{client0,cursor0}
      - name: Build
        run: python resources/packaging/build.py
      - name: Check
        run: python resources/packaging/check.py ${{ matrix.app }}
      - name: Make the installer, then install, use and uninstall it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $nsis = "${env:ProgramFiles(x86)}\NSIS\makensis.exe"
          if (-not (Test-Path $nsis)) { choco install nsis --yes --no-progress }
          python resources/packaging/installer.py dist/bpsim $nsis
          Start-Process (Get-Item dist/bpsim-*-setup.exe).FullName /S -Wait
          $app = "$env:LOCALAPPDATA\Programs\bpsim"
          & "$app\bpsim-cli.exe" train --lesson xor --save "$app\mine.bpsim"
          Start-Process "$app\uninstall.exe" /S -Wait
          $left = (Get-ChildItem $app).Name -join ", "
          if ($left -ne "mine.bpsim") { throw "The uninstaller left: $left" }
      - uses: actions/upload-artifact@v5
        with:
          name: bpsim-${{ matrix.system }}
          path: dist/bpsim-*
          compression-level: 0
          if-no-files-found: error
