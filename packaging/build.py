"""Build the self-contained bundle in dist/, and this system's installer from it."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from notices import notices

from tutor.audio import ffmpeg
from tutor.audio.voice_install import install_from
from tutor.errors import TutorError
from tutor.resources import ASSETS
from tutor.ui.shell import system

HERE = Path(__file__).resolve().parent
BUILD, DIST = HERE.parent / "build", HERE.parent / "dist"
STAGE = BUILD / "stage"
NAME = "mandarin-tutor"
VERSION = version(NAME)


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True)


def size_bytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())


def stage(voice: Path | None) -> None:
    """What the spec takes in besides the source."""
    shutil.rmtree(STAGE, ignore_errors=True)
    STAGE.mkdir(parents=True)
    if voice:
        outcome = install_from(voice, STAGE / "voice")
        print(f"Building in {outcome.added} recordings; {outcome.failed} were damaged.")
    (STAGE / "NOTICES.txt").write_text(notices(with_voice=bool(voice)), encoding="utf-8")
    if suffix := {"win32": ".ico", "darwin": ".icns"}.get(sys.platform):
        from PySide6.QtGui import QGuiApplication, QIcon

        _app = QGuiApplication([])
        if not QIcon(str(ASSETS / "icon.svg")).pixmap(256, 256).save(str(STAGE / f"icon{suffix}")):
            raise TutorError(f"Qt could not write the {suffix} icon.")


def debian_package() -> Path:
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(DIST / NAME, root / "opt" / NAME, symlinks=True)
    for source, target in {
        HERE / "linux" / f"{NAME}.desktop": f"applications/{NAME}.desktop",
        HERE / "linux" / "file-types.xml": f"mime/packages/{NAME}.xml",
        ASSETS / "icon.svg": f"icons/hicolor/scalable/apps/{NAME}.svg",
        STAGE / "NOTICES.txt": f"doc/{NAME}/copyright",
    }.items():
        (root / "usr/share" / target).parent.mkdir(parents=True)
        shutil.copyfile(source, root / "usr/share" / target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin" / NAME).symlink_to(f"/opt/{NAME}/{NAME}")
    libraries = system.QT_LIBRARIES | system.X11_LIBRARIES | system.SOUND_LIBRARIES | ffmpeg.LIBRARIES
    # The bundled Python needs the C library that it was built against, or a later one.
    libc = f"libc6 (>= {os.confstr('CS_GNU_LIBC_VERSION').split()[1]})"
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = (HERE / "linux" / "control").read_text(encoding="utf-8")
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(
        control.format(
            version=VERSION,
            architecture=architecture,
            size=size_bytes(root) // 1024,
            depends=", ".join([libc, "libstdc++6", "zlib1g", *libraries.values(), system.FONT_PACKAGE]),
        ),
        encoding="utf-8",
    )
    run("chmod", "-R", "u=rwX,go=rX", root)
    package = DIST / f"{NAME}_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--build", "--root-owner-group", "-Zzstd", "-z9", root, package)
    return package


def windows_installer() -> Path:
    compiler = shutil.which("iscc") or Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6", "ISCC.exe")
    run(compiler, f"/DVersion={VERSION}", HERE / "windows" / "installer.iss")
    return DIST / f"{NAME}-{VERSION}-setup.exe"


def macos_image() -> Path:
    folder, image = BUILD / "dmg", DIST / f"{NAME}-{VERSION}-{platform.machine()}.dmg"
    shutil.rmtree(folder, ignore_errors=True)
    run("ditto", DIST / "Mandarin Tutor.app", folder / "Mandarin Tutor.app")
    (folder / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-ov",
        "-format",
        "UDZO",
        "-volname",
        "Mandarin Tutor",
        "-srcfolder",
        folder,
        image,
    )
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", type=Path, help="build in the reference voice from this folder or zip")
    parser.add_argument("--bundle-only", action="store_true", help="make no installer")
    options = parser.parse_args()
    stage(options.voice)
    places = ("--distpath", DIST, "--workpath", BUILD / "pyinstaller")
    run(
        sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / f"{NAME}.spec"
    )
    if sys.platform == "linux":  # Python's own files alone: stripping breaks some libraries from wheels.
        python = ("libpython3*.so*", "python3*/lib-dynload/*.so")
        run("strip", *(path for pattern in python for path in (DIST / NAME / "_internal").glob(pattern)))
    print(f"{DIST / NAME}: {size_bytes(DIST / NAME) / 1e6:.0f} MB")
    if not options.bundle_only:
        installer = {"win32": windows_installer, "darwin": macos_image}.get(sys.platform, debian_package)()
        print(f"{installer}: {installer.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    try:
        main()
    except (TutorError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The build failed: {error}")
