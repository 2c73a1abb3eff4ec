# Builds an installer for each system, with the native voice in it, and attaches them to a draft release for the tag.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A package needs a C library as new as its builder's, so it is built in Debian 12.
          - { os: ubuntu-24.04, container: "debian:12" }
          - { os: windows-2025 }
          - { os: macos-26 }
          - { os: macos-26-intel }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      UV_MANAGED_PYTHON: "1"
      # uv then takes the wheels for the oldest macOS that is supported, not those for the runner's.
      MACOSX_DEPLOYMENT_TARGET: "13.0"
    steps:
      - if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install -y --no-install-recommends git ca-certificates binutils fonts-noto-cjk \
            libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libportaudio2 \
            libpulse0 libgssapi-krb5-2 libbrotli1 libxrandr2 libdrm2 libva2 libva-drm2
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress -y
      - uses: actions/checkout@v7
      - uses: actions/checkout@v7
        with:
          repository: hugolpz/audio-cmn
          ref: ff9ed3d0c631195bd2c06f39450f3264c7124040
          path: build/audio-cmn
          sparse-checkout: |
            64k/syllabs
            64k/hsk
      - uses: astral-sh/setup-uv@v8.2.0
        with:
          # On macOS 13, and on Intel Macs, onnxruntime has no wheel for 3.14.
          python-version: ${{ runner.os == 'macOS' && '3.13' || '3.14' }}
      - name: Install the locked libraries
        run: |
          platform=()
          if [ "$RUNNER_OS" = macOS ]; then
            platform=(--python-platform "$(uname -m | sed s/arm64/aarch64/)-apple-darwin")
          fi
          uv sync --frozen --no-dev "${platform[@]}"
          uv pip install pyinstaller
      - run: uv run --no-sync python packaging/build.py --voice build/audio-cmn
      - name: The bundle reads lists and sounds, scores, and opens its window
        run: |
          program=dist/mandarin-tutor/mandarin-tutor
          [ "$RUNNER_OS" != Windows ] || program=$program.exe
          [ "$RUNNER_OS" != macOS ] || program="dist/Mandarin Tutor.app/Contents/MacOS/mandarin-tutor"
          uv run --no-sync python packaging/smoke.py "$program"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: installers
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" installers/* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
