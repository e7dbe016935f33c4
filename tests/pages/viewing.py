"""Reading what a viewer shows."""

import io

import numpy as np
from matplotlib.image import imread

_NEXT_FRAME = "await new Promise(requestAnimationFrame)"


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def shown(page, root=".viewer"):
    return page.evaluate(f"async () => {{ {_NEXT_FRAME}; return document.querySelector('{root}').shown }}")


def go_to(page, seconds):
    part(page, "scrub").evaluate(
        "(scrub, time) => { scrub.value = time; scrub.dispatchEvent(new Event('input')) }", seconds
    )
    return shown(page)


def picture(page):
    """The canvas alone, as [row, column, colour] from 0 to 1."""
    shown(page)
    png = part(page, "canvas").screenshot(style=".stage > div { display: none }")
    return imread(io.BytesIO(png))[..., :3]


def pixel_of(point, matrix, image):
    x, y, _, w = np.append(point, 1) @ np.reshape(matrix, (4, 4))
    return int((1 - y / w) / 2 * image.shape[0]), int((1 + x / w) / 2 * image.shape[1])
