"""ROS messages as a policy sees them: arrays and plain values. Nothing here needs ROS."""

import array
import io
import re
from typing import Any

import numpy as np

from steadyhand_base.errors import InputError

_NAMED = re.compile(r"(rgba?|bgra?|mono|bayer_[rgb]{4})(8|16)")
_OPEN_CV = re.compile(r"(\d+)([USF])C(\d*)")
_PACKED_COLOUR = ("yuv422", "yuv422_yuy2", "uyvy", "yuyv")


def as_observed(message: Any) -> Any:
    """An image is an array, with colours in RGB order. A message that only wraps `data` is that value.
    Any other is a dict of its fields, with lists of numbers as arrays.
    """
    if isinstance(message, array.array):
        return np.array(message)
    if isinstance(message, list):
        return [as_observed(each) for each in message]
    if not hasattr(message, "get_fields_and_field_types"):
        return message
    if type(message).__name__ == "Image":
        return _pixels(message)
    if type(message).__name__ == "CompressedImage":
        return _decoded(message)
    fields = {name: as_observed(getattr(message, name)) for name in message.get_fields_and_field_types()}
    return fields["data"] if fields.keys() - {"layout"} == {"data"} else fields


def _pixels(image: Any) -> np.ndarray:
    """(height, width, channels), or (height, width) for one channel. Bayer mosaics stay as they are."""
    if named := _NAMED.fullmatch(image.encoding):
        number, channels = (
            f"u{int(named[2]) // 8}",
            1 if named[1][0] == "m" or "_" in named[1] else len(named[1]),
        )
    elif spelled := _OPEN_CV.fullmatch(image.encoding):
        number = spelled[2].lower().replace("s", "i") + str(int(spelled[1]) // 8)
        channels = int(spelled[3] or 1)
    elif image.encoding in _PACKED_COLOUR:
        number, channels = "u1", 2
    else:
        raise InputError(f'the image encoding "{image.encoding}" is not read. Publish rgb8, bgr8 or mono8.')
    kind = np.dtype(number).newbyteorder(">" if image.is_bigendian else "<")
    used = image.width * channels * kind.itemsize
    if image.step < used or len(image.data) != image.height * image.step:
        raise InputError(
            f"an image of {image.width} × {image.height} has {len(image.data)} bytes: too few or many."
        )
    rows = np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)[:, :used]
    pixels = np.ascontiguousarray(rows).view(kind).reshape(image.height, image.width, channels)
    if image.encoding in _PACKED_COLOUR:
        return _from_packed(pixels, luma=0 if "yuy" in image.encoding else 1)
    if image.encoding.startswith("bgr"):
        pixels = pixels.take([2, 1, 0, 3][:channels], axis=2)
    return np.array(pixels[..., 0] if channels == 1 else pixels, dtype=number)


def _from_packed(pixels: np.ndarray, luma: int) -> np.ndarray:
    """What USB cameras send: BT.601 in studio range, with each two pixels sharing their colour."""
    y = 1.164 * (pixels[..., luma].astype(np.float32) - 16)
    u, v = (np.repeat(pixels[:, first::2, 1 - luma].astype(np.float32) - 128, 2, axis=1) for first in (0, 1))
    colours = np.stack([y + 1.596 * v, y - 0.392 * u - 0.813 * v, y + 2.017 * u], axis=-1)
    return np.clip(colours.round(), 0, 255).astype(np.uint8)


def _decoded(image: Any) -> np.ndarray:
    from PIL import Image

    try:
        return np.array(Image.open(io.BytesIO(image.data), formats=("JPEG", "PNG")))
    except (OSError, Image.DecompressionBombError):
        raise InputError(f'an image in the format "{image.format}" is not a whole JPEG or PNG.') from None
