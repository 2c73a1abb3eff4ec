"""The look of the app: its colours in light and dark, its fonts and its icons.

Widgets that paint themselves read `theme.colours` as they paint; those that keep pens or pixmaps renew them
on `theme.changed`.
"""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from tutor.resources import ASSETS, asset_table

MARGIN = 20
"""Around a view, in pixels."""
GAP = 12
"""Between cards."""

# Simplified-Chinese faces are named, or a system set to another language would draw Japanese letter forms.
_HANZI_FAMILIES = ["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI", "Source Han Sans SC"]
_ICON_PIXELS = 72


@dataclass(frozen=True)
class Colours:
    """Each is "#rrggbb". A `_soft` colour is a background for text in its plain one."""

    window: str
    surface: str
    raised: str
    sunken: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    on_accent: str
    solid: str
    """The accent as a background for white, in either theme."""
    good: str
    good_soft: str
    bad: str
    bad_soft: str
    warn: str
    warn_soft: str
    native: str
    """The reference voice, wherever it is laid over the learner's."""
    tones: tuple[str, str, str, str, str]
    """For tones 1 to 5. None is red or green, which mean wrong and right."""


LIGHT = Colours(
    window="#F5F5F8", surface="#FFFFFF", raised="#FFFFFF", sunken="#ECECF2",
    border="#E3E3EB", outline="#D2D3DE", text="#1B1C27", muted="#5F6274", faint="#9A9CAB",
    accent="#4F46DB", accent_hover="#4239C4", accent_soft="#ECEBFD", on_accent="#FFFFFF", solid="#4F46DB",
    good="#11774D", good_soft="#E0F4EA", bad="#BE2F35", bad_soft="#FCE9E8",
    warn="#8F5A00", warn_soft="#FCF0D6", native="#C46A00",
    tones=("#C2570C", "#0B7F8C", "#2460D2", "#8B3BC2", "#6B6E7E"),
)  # fmt: skip
DARK = Colours(
    window="#13141A", surface="#1C1D26", raised="#363847", sunken="#272935",
    border="#2B2D3A", outline="#3D4051", text="#ECECF3", muted="#A2A5B7", faint="#696C7F",
    accent="#A09CFF", accent_hover="#B5B2FF", accent_soft="#2B2A4F", on_accent="#15142E", solid="#625AEB",
    good="#5BD39B", good_soft="#16312A", bad="#FF8C8A", bad_soft="#3A2027",
    warn="#F2BE5C", warn_soft="#372D19", native="#FFB454",
    tones=("#FFAB66", "#4FD1DB", "#8AB2FF", "#D29BFA", "#A2A5B7"),
)  # fmt: skip


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.sheet = ""
        """The style sheet. Windows set it, since changing the application's takes four times as long."""
        self._appearance = ""

    @property
    def dark(self) -> bool:
        return self.colours is DARK

    def apply(self, appearance: str = "system") -> None:
        """Dress the running application: "light", "dark", or "system" to follow the desktop."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        first, self._appearance = not self._appearance, appearance
        if first:
            app.setStyle("Fusion")
            base = app.font()
            latin = "Noto Sans" if base.family() in ("Sans Serif", "DejaVu Sans") else base.family()
            base.setFamilies([latin, base.family(), *_HANZI_FAMILIES])
            base.setPixelSize(14)
            base.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
            app.setFont(base)
            app.styleHints().colorSchemeChanged.connect(lambda: self.apply(self._appearance))
        desktop_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = DARK if appearance == "dark" or (appearance == "system" and desktop_dark) else LIGHT
        if first or colours is not self.colours:
            self.colours = colours
            folder = ASSETS / "style"
            sheet = Template((folder / "app.qss").read_text(encoding="utf-8"))
            self.sheet = sheet.substitute(asdict(colours), folder=folder.as_posix())
            app.setPalette(_palette(colours))
            self.changed.emit()

    def colour(self, name: str, alpha: float = 1.0) -> QColor:
        """A field of `Colours`, for painting."""
        colour = QColor(getattr(self.colours, name))
        colour.setAlphaF(alpha)
        return colour

    def icon(self, name: str, colour: str = "text") -> QIcon:
        """A key of `assets/style/icons.toml`, in the colour of this name."""
        return _icon(name, getattr(self.colours, colour), self.colours.faint)


theme = Theme()


def font(pixels: int, *, bold: bool = False) -> QFont:
    """The app's typeface at this size."""
    result = QApplication.font()
    result.setPixelSize(pixels)
    result.setBold(bold)
    return result


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    icon = QIcon()
    for mode, stroke in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        svg = (
            f'<svg viewBox="0 0 24 24"><path d="{asset_table("style/icons")[name]}" fill="none" '
            f'stroke="{stroke}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>'
        )
        pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            QSvgRenderer(svg.encode()).render(painter)
        icon.addPixmap(pixmap, mode)
    return icon


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.surface), QColor(colours.window)), QPalette.ColorRole
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText)),
        (colours.surface, (role.Base,)),
        (colours.window, (role.AlternateBase,)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        (colours.on_accent, (role.HighlightedText,)),
        (colours.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
