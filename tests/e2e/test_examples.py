"""The example cases run, and compute what their comments say."""

import numpy as np
from user_shaders import variants


def run_example(unswitch, name, *flags):
    return unswitch.json("run", unswitch.root / "examples" / name, "--check", "--dump", "dump", *flags)


def load(unswitch, pattern, dtype):
    return np.fromfile(next((unswitch.folder / "dump").glob(pattern)), dtype)


def test_blur(unswitch):
    smaller = ["--push=n=4K", "--threads=4K", "--buffer=0=f32:4K:random", "--buffer=1=f32:4K"]
    assert list(variants(run_example(unswitch, "blur.yaml", *smaller))) == ["spec", "push", "hoisted"]
    source = np.pad(load(unswitch, "hoisted.0.0.bin", "f4"), 4, "edge")
    expected = np.convolve(source, np.full(9, 1 / 9), "valid")
    assert np.allclose(load(unswitch, "hoisted.0.1.bin", "f4"), expected, rtol=1e-5)


def test_sum(unswitch):
    assert len(variants(run_example(unswitch, "sum.yaml"))) == 6
    numbers, total = (load(unswitch, f"WORKGROUP=256,ITEMS=16.0.{binding}.bin", "u4") for binding in (0, 1))
    assert total.tolist() == [numbers.sum()]


def test_compact(unswitch):
    assert len(run_example(unswitch, "compact.yaml")["experiments"]) == 2
    values = load(unswitch, "*dense/by-workgroup.0.0.bin", "f4")
    count = load(unswitch, "*dense/by-workgroup.0.2.bin", "u4")[0]
    kept = load(unswitch, "*dense/by-workgroup.0.1.bin", "u4")[:count]
    assert np.array_equal(np.sort(kept), np.flatnonzero(values < np.float32(0.9)))


def lanczos_weights(source, target, lobes):
    """A matrix that takes a line of `source` texels to one of `target`."""
    texels = np.arange(-lobes, source + lobes)
    distances = texels + 0.5 - (np.arange(target)[:, None] + 0.5) * source / target
    weights = np.sinc(distances) * np.sinc(distances / lobes) * (abs(distances) < lobes)
    return weights / weights.sum(1, keepdims=True) @ np.eye(source)[texels.clip(0, source - 1)]


def test_resize(unswitch):
    result = run_example(unswitch, "resize.yaml", "--let=WIDTH=150,HEIGHT=100")
    assert list(variants(result)) == ["ubo", "spec", "hoisted"]
    picture = load(unswitch, "hoisted.0.0.bin", "u1").reshape(64, 96, 4).transpose(2, 0, 1)
    enlarged = load(unswitch, "hoisted.0.1.bin", "u1").reshape(100, 150, 4).transpose(2, 0, 1)
    expected = lanczos_weights(64, 100, 3) @ picture @ lanczos_weights(96, 150, 3).T
    assert np.ptp(picture) > 200 and abs(enlarged - expected.clip(0, 255)).max() < 1


def test_scan(unswitch):
    found = variants(run_example(unswitch, "scan.yaml", "--let=N=40001"))
    assert len(found) == 6
    for name in found:
        values, scanned = (load(unswitch, f"{name}.{buffer}.bin", "u4") for buffer in ("values", "scanned"))
        assert np.array_equal(scanned, values.cumsum())


def test_matmul(unswitch):
    sizes = ["--push=m=70,n=45,k=33", "--tune=ROWS=1,4,COLUMNS=2,PADDING=1"]
    found = variants(run_example(unswitch, "matmul.yaml", *sizes))
    assert len(found) == 3
    for name in found:
        a, b, c = (load(unswitch, f"{name}.0.{binding}.bin", "f4") for binding in range(3))
        assert np.allclose(c.reshape(70, 45), a.reshape(70, 33) @ b.reshape(33, 45), rtol=1e-5)


def test_scratch_space_waits_for_the_page(unswitch):
    command = ["run", unswitch.root / "examples" / "scan.yaml", "--let=N=3000", "--tune=BLOCK=64", "--check"]
    table = unswitch(*command).stdout
    assert "scanned" in table and "totals" not in table
    assert "running_totals" in unswitch(*command, "--format=html").stdout


def test_lookup(unswitch):
    assert list(variants(run_example(unswitch, "lookup.yaml", "--let=ROWS=50,COUNT=70"))) == ["push", "spec"]
    table, copied = (load(unswitch, f"spec.{name}.bin", "f4").reshape(-1, 96) for name in ("table", "copied"))
    assert np.array_equal(copied, table[load(unswitch, "spec.chosen.bin", "u4")])
