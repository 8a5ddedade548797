#!/usr/bin/env bats
# The library's property tests, which are the programs in unit/.

load helpers

@test "every scanner path, the reader and libcsv agree at every boundary" {
    "$BUILD/unit/scan"
}

@test "key bytes order as a plain comparator does" {
    "$BUILD/unit/keys"
}

@test "the calendar and time zones agree with the C library" {
    "$BUILD/unit/calendar"
}

# Users keep sorted files and hashed partitions. If this fails, mend the code, not the file.
@test "key bytes are as released" {
    "$BUILD/unit/golden" "$ROOT/tests/golden/keys.tsv"
}
