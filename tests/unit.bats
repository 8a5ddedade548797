#!/usr/bin/env bats
# The property tests of the library and the shared code, which are the programs in unit/.

load helpers

@test "every scanner path, the reader and libcsv agree at every boundary" {
    "$BUILD/unit/scan"
}

@test "key bytes order as a plain comparator does" {
    "$BUILD/unit/keys"
}

@test "a settled column reads as it does under the option" {
    "$BUILD/unit/clues"
}

@test "time formats read what strftime writes, and a date joins a clock" {
    "$BUILD/unit/times"
}

@test "the calendar and time zones agree with the C library" {
    "$BUILD/unit/calendar"
}

@test "the radix sort agrees with a stable qsort" {
    "$BUILD/unit/radix"
}

@test "decimals agree with long arithmetic" {
    "$BUILD/unit/decimals"
}

@test "numbers read four at a time are those read singly" {
    "$BUILD/unit/tiny_numbers"
}

@test "the key walk finds the parts that the encoder wrote" {
    "$BUILD/unit/walk"
}

@test "groups combined in any order give the results of one group" {
    "$BUILD/unit/combine" "$BATS_TEST_TMPDIR"
}

# Users keep sorted files and hashed partitions. If this fails, mend the code, not the file.
@test "key bytes are as released" {
    "$BUILD/unit/golden" "$ROOT/tests/golden/keys.tsv"
}

@test "every key in the golden file of order 1 has kept its bytes" {
    "$BUILD/unit/golden" "$ROOT/tests/fixtures/order-1/keys.tsv"
}
