/* The libFuzzer target. An input's first three bytes choose the code to try and its settings. */
#include "../unit/encoding.h"
#include "../unit/framing.h"
#include "value/timestamp.h"
#include "value/zone.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_records(unsigned choice, size_t size, struct text input)
{
    struct dialect dialect = {",;\t "[choice & 3], !(choice & 4), (choice & 8) != 0, false};
    struct buffer whole = {0}, truth = {0};

    /* Only a long block is scanned from an anchor. */
    do
        buffer_add(&whole, input);
    while ((choice & 0xf0) == 0xf0 && input.size && whole.size < 14 * KIB);
    size_t given = whole.size, target = given > input.size ? 13 * KIB + size : size + 1;
    if (given && whole.data[given - 1] != '\n')
        buffer_add_byte(&whole, '\n');
    enum fault fault =
        read_by_path(&truth, scan_path(), &dialect, buffer_text(&whole), SCAN_WINDOW);
    check_paths(&dialect, buffer_text(&whole), size, buffer_text(&truth), fault);
    check_blocks(&dialect, (struct text){buffer_text(&whole).data, given}, target,
                 target + (choice >> 4 & 1), buffer_text(&truth), fault);
    buffer_free(&whole);
    buffer_free(&truth);
}

static void try_header(unsigned choice, size_t step, struct text input)
{
    struct trickle trickle = {input, step + 1};
    struct reader reader = {read_trickle, NULL, &trickle, "", .line = 1};
    struct dialect dialect = {"\0,\t "[choice & 3], !(choice & 4), false, false};
    struct header header = {0};

    header_skip_preamble(&reader, choice >> 6);
    for (size_t from = 0; !header_peek(&header, &reader, dialect, from) && header.columns;
         from = header.end) {
        CHECK(from <= header.start && header.start < header.end);
        CHECK(header.end <= reader_ahead(&reader).size);
        if (header.end > 32)
            break;
    }
    header_free(&header);
    reader_free(&reader);
}

static struct value_rules choose_rules(unsigned choice)
{
    static const char *const formats[] = {NULL, NULL, "%d%m%Y %H%M%S.%f%z", "%s"};
    static const struct zone *zone;

    if (!zone)
        zone = zone_open("America/New_York");
    return (struct value_rules){"\0\0.,"[choice & 3],
                                (choice & 3) == 1,
                                (enum date_order)(choice >> 2 & 3),
                                formats[choice >> 4 & 3],
                                choice & 64 ? zone : NULL,
                                choice & 128 ? "-999\0"
                                               "0\0"
                                             : DEFAULT_MISSING,
                                (choice & 128) != 0};
}

/* The input is two values, with a line feed between. */
static void try_values(unsigned choice, unsigned flag, struct text input)
{
    const char *cut = memchr(input.data, '\n', input.size);
    struct text a = {input.data, cut ? (size_t)(cut - input.data) : input.size};
    struct text b = text_from(input, cut ? a.size + 1 : a.size);
    struct value_rules rules = choose_rules(choice);
    size_t type = flag / 2 % (COUNT_OF(every_flag) + 1);
    struct key_part part =
        type < COUNT_OF(every_flag) ? every_flag[type] : (struct key_part){0, KEY_SIZE};
    struct buffer key_a = {0}, key_b = {0};

    part.descending = flag % 2;
    rules.settled = flag >> 3 & (CLUES_OF_MARK | CLUES_OF_ORDER);
    if (!add_checked_key(&key_a, &rules, &part, a) && !add_checked_key(&key_b, &rules, &part, b)) {
        int order = checked_order(buffer_text(&key_a), buffer_text(&key_b));
        if (part.type < KEY_NUMBER && !part.folded)
            CHECK((order == 0) == text_equal(a, b));
    }
    buffer_free(&key_a);
    buffer_free(&key_b);
}

/* A time must read as itself again once it is printed. */
static void check_printed(struct timestamp stamp)
{
    static const struct value_rules plain = {.missing = DEFAULT_MISSING};
    struct buffer printed = {0};
    struct timestamp again;
    unsigned clues;

    stamp.kind = stamp.kind == TIMESTAMP_CLOCK ? TIMESTAMP_CLOCK : TIMESTAMP_UTC;
    timestamp_print(&printed, stamp, NULL);
    if (!timestamp_parse(&again, &clues, &plain, buffer_text(&printed)))
        CHECK(again.ticks == stamp.ticks);
    else /* an offset can lead out of the years 1 to 9999 */
        CHECK(printed.data[0] == '+' || !memcmp(printed.data, "0000", 4));
    buffer_free(&printed);
}

/* The input is a --time-format, or else a date, then a line feed and a time. */
static void try_times(unsigned choice, struct text input)
{
    const char *cut = memchr(input.data, '\n', input.size);
    struct value_rules rules = choose_rules(choice);
    struct buffer first = {0}, second = {0};
    struct timestamp date, time;
    unsigned clues;

    buffer_set(&first, (struct text){input.data, cut ? (size_t)(cut - input.data) : 0});
    buffer_set(&second, text_from(input, cut ? first.size + 1 : 0));
    bool dated = !timestamp_parse(&date, &clues, &rules, buffer_text(&first));
    if (!dated && !time_format_check(buffer_string(&first)))
        rules.time_format = first.data;
    CHECK(value_clues(&rules, buffer_text(&second), FAULT_TWO_WAY_DATE) != CLUES_OF_ORDER);
    if (!timestamp_parse(&time, &clues, &rules, buffer_text(&second)) &&
        time.kind > TIMESTAMP_NUMBER) {
        check_printed(time);
        if (dated && !timestamp_join(&time, date, time, rules.zone))
            CHECK(time.kind == TIMESTAMP_LOCAL || date.kind == TIMESTAMP_EMPTY);
    }
    buffer_free(&first);
    buffer_free(&second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 3)
        return 0;
    struct text input = {(const char *)data + 3, size - 3};
    if (data[0] % 8 == 0)
        try_header(data[1], data[2], input);
    else if (data[0] % 8 <= 2)
        try_records(data[1], data[2], input);
    else if (data[0] % 8 <= 4)
        try_times(data[1], input);
    else
        try_values(data[1], data[2], input);
    return 0;
}
