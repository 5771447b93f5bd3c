"""Times CuPy, PyTorch and a kernel in CUDA C++ for the Rust program beside it.

Each line of the input is a `Work` in JSON. Each line of the output has that work's number, a peer, and then
either an error, or a time in microseconds and the values at the probes.
"""

import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import cupy  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy
import torch  # type: ignore[import-not-found, unused-ignore]
from cupyx.scipy import ndimage  # type: ignore[import-not-found, import-untyped, unused-ignore]

BATCHES, BATCH_MICROSECONDS, FRAMES, PADDING = 7, 4000, 16, 114
MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
GRADIENT = """
struct Job { float rows[3][4]; int size[3]; };
extern "C" __global__ void gradient(const float* __restrict__ source, float4* __restrict__ target, Job job) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z, low[3], high[3];
    if (x >= job.size[0] || y >= job.size[1] || z >= job.size[2]) return;
    float t[3], value[4], slope[4];
    #pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        float at = job.rows[axis][0] * x + job.rows[axis][1] * y + job.rows[axis][2] * z + job.rows[axis][3];
        int cell = __float2int_rd(at), last = job.size[axis] - 1;
        t[axis] = at - cell, low[axis] = min(max(cell, 0), last), high[axis] = min(max(cell + 1, 0), last);
    }
    #pragma unroll
    for (int i = 0; i < 4; i++) {
        int row = ((i & 2 ? high[2] : low[2]) * job.size[1] + (i & 1 ? high[1] : low[1])) * job.size[0];
        float first = source[row + low[0]];
        slope[i] = source[row + high[0]] - first, value[i] = first + t[0] * slope[i];
    }
    auto mix = [](float a, float b, float t) { return a + t * (b - a); };
    float front = mix(value[0], value[1], t[1]), back = mix(value[2], value[3], t[1]);
    float dx = mix(mix(slope[0], slope[1], t[1]), mix(slope[2], slope[3], t[1]), t[2]);
    float dy = mix(value[1] - value[0], value[3] - value[2], t[2]);
    target[(z * job.size[1] + y) * job.size[0] + x] = make_float4(mix(front, back, t[2]), dx, dy, back - front);
}"""
functional = torch.nn.functional
# It queues the work, and returns the result with its channels last.
Call = Callable[[], Any]


class Work(NamedTuple):
    """Sizes have x first, and the matrix takes the source's indices to the target's."""

    operation: str
    source: list[int]
    target: list[int]
    matrix: list[list[float]]
    probes: list[int]

    def indices(self) -> list[Any]:
        """Each axis's indices, x first, in shapes that broadcast."""
        sizes = self.source[: len(self.matrix) - 1]
        return [torch.arange(n, device="cuda").float().view(-1, *[1] * axis) for axis, n in enumerate(sizes)]

    def texels(self) -> Any:
        """A volume of floats, or an image of RGBA bytes."""
        waves: Any = 0.5 + sum(torch.sin(at * 0.01 * (axis + 3)) for axis, at in enumerate(self.indices())) / 6
        return waves if waves.ndim == 3 else (waves * 255).byte()[..., None].repeat(1, 1, 4)

    def positions(self) -> list[Any]:
        """Where each pixel comes from, as a dense map for each axis."""
        at = self.indices()
        shares = [index / (n - 1) for index, n in zip(at, self.source)]
        if not self.operation.endswith(("Field", "Map")):
            rows = numpy.linalg.inv(self.matrix).tolist()
            *sums, divisor = (sum(factor * index for factor, index in zip(row, [*at, 1])) for row in rows)
            moved = [total / divisor for total in sums]
        elif len(at) == 3:
            moved = [at[axis] + 3 * torch.sin(math.tau * shares[(axis + 1) % 3]) for axis in range(3)]
        else:
            strength = 0.04 * sum((2 * share - 1) ** 2 for share in shares)
            moved = [index + strength * (index - (n - 1) / 2) for index, n in zip(at, self.source)]
        return list(torch.broadcast_tensors(*moved))


def torch_warp(work: Work) -> Call:
    source = work.texels()
    grid = torch.stack([(2 * at + 1) / n - 1 for at, n in zip(work.positions(), work.source)], -1)[None]
    sample = partial(functional.grid_sample, grid=grid, padding_mode="border", align_corners=False)
    if work.source[2] > 1:
        return partial(sample, source[None, None])
    return on_pixels(source, sample)


def torch_shrink(work: Work) -> Call:
    size = work.target[1::-1]
    return on_pixels(work.texels(), partial(functional.interpolate, size=size, mode="bilinear", antialias=True))


def on_pixels(pixels: Any, change: Callable[[Any], Any]) -> Call:
    planes = pixels[None].permute(0, 3, 1, 2)
    return lambda: change(planes.float()).round_().byte().permute(0, 2, 3, 1)


def torch_frames(work: Work) -> Call:
    """It resizes before it converts the colours, which is the faster order."""
    (width, height, _), side = work.source, work.target[0]
    luma = work.texels()[..., 0].repeat(FRAMES, 1, 1, 1)
    chroma = luma.new_full((FRAMES, height // 2, width // 2, 2), 128).permute(0, 3, 1, 2)
    size = [round(n * side / max(width, height)) for n in (height, width)]
    top, left = ((side - n) // 2 for n in size)
    mean, deviation = numpy.array(MEAN), numpy.array(DEVIATION)
    bt601 = numpy.array([[1.164, 0, 1.596], [1.164, -0.392, -0.813], [1.164, 2.017, 0]]) / 255
    terms = [*bt601.T, -bt601 @ [16, 128, 128] - mean, PADDING / 255 - mean]
    y, cb, cr, bias, grey = (torch.tensor(term / deviation).half().cuda().view(3, 1, 1) for term in terms)
    target = grey.repeat(FRAMES, 1, side, side)
    picture = target[..., top : top + size[0], left : left + size[1]]

    def call() -> Any:
        lumas, pairs = (functional.interpolate(plane.half(), size, mode="bilinear") for plane in (luma, chroma))
        torch.addcmul(bias, lumas, y, out=picture).addcmul_(pairs[:, :1], cb).addcmul_(pairs[:, 1:], cr)
        return target[0, 0]

    return call


def cupy_warp(work: Work, **options: Any) -> Call:
    source = cupy.asarray(work.texels())
    target = cupy.empty_like(source)
    if work.operation.endswith(("Affine", "Cubic")):
        axes = [*reversed(range(len(work.matrix) - 1)), -1]
        backward = numpy.ascontiguousarray(numpy.linalg.inv(work.matrix)[axes][:, axes], numpy.float32)
        warp, geometry = ndimage.affine_transform, cupy.asarray(backward)
    else:
        warp, geometry = ndimage.map_coordinates, cupy.asarray(torch.stack(work.positions()[::-1]))
    planes = [(source, target)] if work.source[2] > 1 else [(source[..., c], target[..., c]) for c in range(4)]

    def call() -> Any:
        for plane, output in planes:
            warp(plane, geometry, output=output, **options)
        return target

    return call


def cuda_gradient(work: Work) -> Call:
    source, kernel = cupy.asarray(work.texels()), cupy.RawKernel(GRADIENT, "gradient")
    target, block = cupy.empty((*source.shape, 4), cupy.float32), (32, 4, 2)
    job = numpy.zeros(1, [("rows", "f4", (3, 4)), ("size", "i4", (3,))])
    job["rows"], job["size"] = numpy.linalg.inv(work.matrix)[:3], work.source
    grid = tuple(math.ceil(n / threads) for n, threads in zip(work.source, block))

    def call() -> Any:
        kernel(grid, block, (source, target, job))
        return target

    return call


def peers(operation: str) -> list[tuple[str, Callable[[Work], Call]]]:
    if operation.endswith("Gradient"):
        return [("C++", cuda_gradient)]
    if operation.endswith("Cubic"):
        # With `mirror`, the prefilter need not pad the volume.
        return [("CuPy", partial(cupy_warp, order=3, mode="mirror"))]
    if operation in ("Shrink", "Nv12Batch"):
        return [("PyTorch", torch_shrink if operation == "Shrink" else torch_frames)]
    linear = partial(cupy_warp, order=1, mode="nearest")
    by_texture = [("CuPy", partial(linear, texture_memory=True))] if operation == "VolumeAffine" else []
    return [("PyTorch", torch_warp), ("CuPy", linear), *by_texture]


def batch(call: Call, calls: int) -> float:
    cupy.cuda.runtime.deviceSynchronize()
    start = time.perf_counter()
    for _ in range(calls):
        call()
    cupy.cuda.runtime.deviceSynchronize()
    return (time.perf_counter() - start) * 1e6 / calls


def warmed_up(prepare: Callable[[Work], Call], work: Work) -> Call:
    cupy.cuda.Device().use()
    call = prepare(work)
    call()
    return call


def measure(call: Call, work: Work) -> list[float]:
    result = torch.as_tensor(call(), device="cuda").reshape(math.prod(work.target), -1)
    unit = {torch.uint8: 255, torch.float16: 1 / DEVIATION[0]}.get(result.dtype, 1)
    values = (result[work.probes].float() / unit).flatten().tolist()
    calls = min(max(int(BATCH_MICROSECONDS / batch(call, 2)), 3), 200)
    return [statistics.median(batch(call, calls) for _ in range(BATCHES)), *values]


def main() -> None:
    works = [Work(*json.loads(line)) for line in sys.stdin]
    torch.cuda.init()
    # CuPy compiles a kernel for each size, so the first calls share the cores.
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            (number, peer, pool.submit(warmed_up, prepare, work))
            for number, work in enumerate(works)
            for peer, prepare in peers(work.operation)
        ]
    for number, peer, job in jobs:
        try:
            outcome = " ".join(map(str, measure(job.result(), works[number])))
        except Exception as error:  # noqa: BLE001
            outcome = repr(error)[:200]
        print(number, peer, outcome, sep="\t", flush=True)


if __name__ == "__main__":
    main()
