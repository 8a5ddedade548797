#!/usr/bin/env bats

load helpers

@test "compression: the output is the same at any -j and -S, and other programs read it" {
    generate events 70000 | csvxsort -k id >in.csv
    head -c $((2 * 512 * 1024 - 3)) /dev/zero | tr '\0' x | sed '1s/^/k\n/; $s/$/\n/' >round.csv
    : >empty.csv
    for input in in round empty; do
        for ending in gz zst; do
            csvsplit --range "0-$(wc -c <$input.csv)" -j 1 $input.csv -o one.$ending
            csvmerge -k 1 -j 7 $input.csv -o many.$ending
            csvmerge -k 1 -j 3 -S 1M $input.csv -o small.$ending
            cmp one.$ending many.$ending
            cmp one.$ending small.$ending
            csvmerge -k 1 one.$ending | cmp - $input.csv
        done
        gzip -dc one.gz | cmp - $input.csv
        zstd -dc one.zst | cmp - $input.csv
        python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read(), 31))' <one.gz |
            cmp - $input.csv
    done
}

@test "compression: text that will not shrink" {
    { lines k && head -c 1500000 /dev/urandom | tr -d '\n\r",\0' && echo; } >in.csv
    csvmerge -d , in.csv -o out.gz
    gzip -dc out.gz | cmp - in.csv
}

@test "compression: gzip members with every header field, however the bytes arrive" {
    python3 - <<'PYTHON' >in.gz
import struct, sys, zlib
for text in [b"k\n2\n", b"", b"1\n"]:
    header = b"\x1f\x8b\x08\x1e\0\0\0\0\0\x03\x05\0AB\x01\0x" + b"name\0" + b"comment\0"
    packer = zlib.compressobj(wbits=-15)
    sys.stdout.buffer.write(header + struct.pack("<H", zlib.crc32(header) & 0xffff) + packer.compress(text) +
                            packer.flush() + struct.pack("<II", zlib.crc32(text), len(text)))
PYTHON
    csvxsort in.gz | gives k 1 2
    python3 -c 'import os, time
for byte in open("in.gz", "rb").read(): os.write(1, bytes([byte])); time.sleep(0.002)' | csvsortrun | gives k 1 2
    refuses truncated csvsortrun < <(head -c -3 in.gz)
    refuses damaged csvsortrun < <(head -c -8 in.gz && printf 12345678)
    refuses 'damaged|truncated' csvsortrun < <(cat in.gz && echo 'and some more text')
}
