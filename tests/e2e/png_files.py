"""PNG files of every kind, written and read without libpng, so that tests do not hold it against itself."""

import struct
import zlib

import numpy as np

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def row_bytes(row, bits):
    if bits >= 8:
        return row.astype(f">u{bits // 8}").tobytes()
    return np.packbits(np.unpackbits(row.astype(np.uint8).reshape(-1, 1), axis=1)[:, -bits:]).tobytes()


def encode(pixels, colour, bits=8, interlaced=False, extra=b""):
    height, width = pixels.shape[:2]
    parts = [pixels[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [pixels]
    rows = b"".join(b"\0" + row_bytes(row, bits) for part in parts if part.size for row in part)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, colour, 0, 0, interlaced))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def predict(kind, left, up, corner):
    nearest = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return (0, left, up, (left + up) // 2, nearest)[kind]


def decode(path):
    """A grey or RGBA file that is not interlaced, as (H, W, C)."""
    data, stream, at = path.read_bytes(), b"", 8
    width, height, bits, colour = struct.unpack(">IIBB", data[16:26])
    while at < len(data):
        size, name = struct.unpack(">I4s", data[at : at + 8])
        stream += data[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    step = (4 if colour == RGBA else 1) * bits // 8
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, -1).tolist()
    plain = [[0] * (width + 1) * step]
    for kind, *row in rows:
        line, above = [0] * step, plain[-1]
        for x, byte in enumerate(row):
            line.append((byte + predict(kind, line[x], above[x + step], above[x])) % 256)
        plain.append(line)
    numbers = np.array(plain, np.uint8)[1:, step:].tobytes()
    return np.frombuffer(numbers, f">u{bits // 8}").reshape(height, width, -1)
