"""Writes references.bin: random inputs, and what SciPy, PyTorch, OpenCV and Pillow make of them.

Each record is a line with a name and a count, and then that many little-endian floats. The first names the versions.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import PIL
import scipy
import torch
from numpy.typing import ArrayLike
from PIL import Image
from scipy.ndimage import map_coordinates
from torch.nn.functional import affine_grid, grid_sample

Records = Iterator[tuple[str, ArrayLike]]
RANDOM = np.random.default_rng(1)
# The axes of NumPy, which are texref's reversed.
SOURCES = {"image": (17, 23), "volume": (6, 7, 9)}
TARGETS = {"image": (19, 29), "volume": (5, 9, 8)}


def sampled(name: str) -> Records:
    source, target = RANDOM.random(SOURCES[name], np.float32), TARGETS[name]
    # Positions reach three texels past each edge.
    indices = np.stack([RANDOM.uniform(-3.5, length + 2.5, target) for length in source.shape]).astype(np.float32)
    yield name, source
    yield f"{name} indices", np.stack(list(indices[::-1]), axis=-1)
    for order in (0, 1, 3):
        for mode in ("reflect", "grid-wrap") + (("nearest", "grid-constant") if order < 3 else ()):
            values = map_coordinates(source.astype(float), indices, order=order, mode=mode, cval=0.25)
            yield f"{name} scipy {order} {mode}", values

    rank, batch = source.ndim, torch.from_numpy(source)[None, None]
    theta = (np.eye(rank, rank + 1) + RANDOM.uniform(-0.4, 0.4, (rank, rank + 1))).astype(np.float32)
    grid = affine_grid(torch.from_numpy(theta)[None], [1, 1, *target], align_corners=False)
    yield f"{name} theta", theta
    yield f"{name} grid", grid.numpy()
    for padding in ("zeros", "border", "reflection"):
        for blend in ("nearest", "bilinear"):
            yield f"{name} torch {blend} {padding}", grid_sample(batch, grid, blend, padding, False).numpy()


def warped() -> Records:
    source, size = RANDOM.random(SOURCES["image"], np.float32), TARGETS["image"][::-1]
    matrix = np.array([[1.1, 0.3, -2.0], [-0.2, 0.9, 3.5], [0.004, -0.006, 1.0]], np.float32)
    yield "opencv", source
    yield "opencv matrix", matrix
    for name, border in (("constant", cv2.BORDER_CONSTANT), ("replicate", cv2.BORDER_REPLICATE)):
        yield f"opencv affine {name}", cv2.warpAffine(source, matrix[:2], size, borderMode=border)
        yield f"opencv perspective {name}", cv2.warpPerspective(source, matrix, size, borderMode=border)


def resized() -> Records:
    pixels = RANDOM.integers(0, 256, (47, 61, 3), np.uint8)
    picture = Image.fromarray(pixels)
    yield "pillow", pixels
    for size in ((1, 1), (7, 5), (30, 23), (60, 46), (13, 70), (80, 53)):
        yield f"pillow {size[0]} {size[1]}", np.asarray(picture.resize(size, Image.Resampling.BILINEAR))
    yield "pillow box", np.asarray(picture.resize((9, 8), Image.Resampling.BILINEAR, (5, 0, 55, 31)))
    red = Image.fromarray(pixels[..., 0].astype(np.float32) / 255)
    yield "pillow bicubic", np.asarray(red.resize((13, 70), Image.Resampling.BICUBIC))


def main() -> None:
    versions = ", ".join(f"{module.__name__} {module.__version__}" for module in (scipy, torch, cv2, PIL))
    with Path(__file__).with_suffix(".bin").open("wb") as file:
        for name, values in [(versions, []), *sampled("image"), *sampled("volume"), *warped(), *resized()]:
            floats = np.asarray(values, "<f4")
            file.write(f"{name} {floats.size}\n".encode() + floats.tobytes())


if __name__ == "__main__":
    main()
