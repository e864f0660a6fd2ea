"""Makes the icons, and the installer's picture, from resources/icons/bpsim.svg. Run it when that changes."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent


def drawn(size: int, margin: float = 0) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        corner, side = size * margin, size * (1 - 2 * margin)
        QSvgRenderer(str(HERE.parent / "icons" / "bpsim.svg")).render(painter, QRectF(corner, corner, side, side))
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


if __name__ == "__main__":
    drawn(256).save(HERE / "bpsim.ico", append_images=[drawn(size) for size in (16, 24, 32, 48, 64, 128)])
    # Icons in the Dock leave a tenth free on each side.
    drawn(1024, 0.1).save(HERE / "bpsim.icns", append_images=[drawn(size, 0.1) for size in (32, 64, 128, 256, 512)])
    # The side of the installer's last page, at 150% scaling. Any wider, and it covers the text in Chinese.
    side, icon = Image.new("RGB", (200, 471), "white"), drawn(144)
    side.paste(icon, (44, 36), icon)
    side.quantize().save(HERE / "installer.bmp")
