#!/usr/bin/env bash
# Runs the Windows build of the tutor under Wine, on Debian. docs/packaging.md says what that does and does not show.
#
#   packaging/wine.sh tests [PYTEST_ARGUMENTS...]   the tests, with Windows' Python and wheels
#   packaging/wine.sh bundle [BUILD_ARGUMENTS...]   builds the bundle, and runs smoke.py on it
#   packaging/wine.sh smoke                         runs smoke.py again
#   packaging/wine.sh installer ISCC.exe [/DQuick]  then builds the installer, and installs, runs and removes it
#
# Needs uv, micromamba, and: apt install wine wine64 binutils. The installer also needs wine32.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build/wine
release=$(<.python-version)
python=$work/python$release
windows_path() { echo "Z:${1//\//\\}"; }

export WINEPREFIX=$work/prefix WINEDEBUG=-all LC_ALL=C.UTF-8 QT_QPA_PLATFORM=offscreen
# numpy needs conda's ucrtbase.dll rather than Wine's. With no debugger, a crash ends at once.
export WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d"
WINEPATH="$(windows_path "$python");$(windows_path "$python/Library/bin")"
export WINEPATH

# Wine's Python cannot start on a terminal or a file, so its output is piped.
run() { wine "$@" </dev/null 2>&1 | cat; }
# Inno Setup and its installers are 32-bit programs, which conda's 64-bit DLLs would stop.
run_plain() { WINEPATH="" WINEDLLOVERRIDES="mscoree,mshtml=;winedbg.exe=d" run "$@"; }

install_libraries() {
    local options=(-q --target "$python/Lib/site-packages" --python-version "$release"
        --python-platform x86_64-pc-windows-msvc)
    uv export -q --frozen --no-emit-project --no-hashes -o "$work/requirements.txt"
    uv pip install "${options[@]}" -r "$work/requirements.txt" pyinstaller
    uv pip install "${options[@]}" --no-deps --reinstall --editable .
    sed -i "s|'$PWD/|'Z:$PWD/|g" "$python"/Lib/site-packages/__editable__*.py
}

# Qt needs the icuuc.dll of Windows 10, which Wine 8 lacks. This one forwards to conda-forge's numbered ICU.
forward_icu() {
    local icu=$work/icu/Library/bin number
    number=$(basename "$icu"/icuuc[0-9]*.dll .dll | tr -dc 0-9)
    cp "$icu"/icu{uc,dt}"$number".dll "$python"
    {
        printf 'LIBRARY icuuc.dll\nEXPORTS\n'
        objdump -p "$python/Lib/site-packages/PySide6/Qt6Core.dll" | grep -oE '\b(ucnv|UCNV)_\w+' | sort -u |
            sed "s/.*/& = icuuc$number.&_$number/"
    } >"$work/icuuc.def"
    ld -m i386pep --shared -e 0 -o "$python/icuuc.dll" "$work/icuuc.def"
}

# Libraries written in Rust need one function of this DLL, which Wine 8 also lacks.
forward_random() {
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
    ld -m i386pep --shared -e 0 -o "$python/bcryptprimitives.dll" "$work/random.def"
}

# `platform` and `shutil` would each call a function that Wine 8 lacks, and both can do without it.
spare_wine() {
    rm -f "$python/DLLs/_wmi.pyd"
    echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/site-packages/sitecustomize.py"
}

set_up() {
    mkdir -p "$work"
    [ -d "$python" ] || micromamba create -y -q -p "$python" --platform win-64 -c conda-forge "python=$release"
    [ -d "$work/icu" ] || micromamba create -y -q -p "$work/icu" --platform win-64 -c conda-forge icu
    install_libraries
    spare_wine
    [ -f "$python/icuuc.dll" ] || forward_icu
    [ -f "$python/bcryptprimitives.dll" ] || forward_random
    [ -d "$WINEPREFIX" ] || run_plain winecfg -v win10
}

# The DLLs that are copied are what Windows itself would provide.
smoke_test() {
    cp "$python"/{ucrtbase,bcryptprimitives,icuuc,icuuc[0-9]*,icudt[0-9]*}.dll "$1"
    run "$python/python.exe" packaging/smoke.py "$(windows_path "$1/mandarin-tutor.exe")"
}

case ${1-} in
tests)
    set_up
    # Windows' Qt finds no fonts of its own when it is offscreen.
    QT_QPA_FONTDIR=$(windows_path /usr/share/fonts/opentype/noto) run "$python/python.exe" -m pytest "${@:2}"
    ;;
bundle)
    set_up
    run "$python/python.exe" packaging/build.py --bundle-only "${@:2}"
    rm -rf "$work/bundle" && cp -rl dist/mandarin-tutor "$work/bundle"
    smoke_test "$work/bundle"
    ;;
smoke)
    smoke_test "$work/bundle"
    ;;
installer)
    run_plain winecfg -v win10
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
    run_plain "$2" /Q "/DVersion=$version" "${@:3}" 'packaging\windows\installer.iss'
    run_plain "dist/mandarin-tutor-$version-setup.exe" /VERYSILENT /SUPPRESSMSGBOXES "/DIR=$(windows_path "$work/installed")"
    run_plain reg query 'HKCU\Software\Classes\.assignment'
    smoke_test "$work/installed"
    run_plain "$work/installed/unins000.exe" /VERYSILENT
    wineserver --wait
    test ! -e "$work/installed/mandarin-tutor.exe"
    ;;
*)
    sed -n '2,9s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
