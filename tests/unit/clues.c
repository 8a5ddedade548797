/* A settled column must read as it does under the option, and its other values as without. */
#include "encoding.h"

static const struct value_rules plain = {.point_may_group = true, .missing = DEFAULT_MISSING};

static unsigned clues_of(const char *value, enum fault doubt)
{
    static struct buffer padded;

    subjects[0] = padded_with(&padded, text_of(value), '1');
    return value_clues(&plain, subjects[0], doubt);
}

static void test_clues(void)
{
    CHECK(clues_of("03/04/2024", FAULT_TWO_WAY_DATE) == CLUE_NOT_YMD);
    CHECK(clues_of("12/31/2023 9:00", FAULT_TWO_WAY_DATE) == (CLUE_NOT_DMY | CLUE_NOT_YMD));
    CHECK(clues_of("17/06/09", FAULT_TWO_WAY_DATE) == CLUE_NOT_MDY);
    CHECK(clues_of("99-12-31", FAULT_TWO_WAY_DATE) == (CLUE_NOT_DMY | CLUE_NOT_MDY));
    CHECK(clues_of("01.02.24", FAULT_TWO_WAY_DATE) == (CLUE_NOT_MDY | CLUE_NOT_YMD));
    CHECK(clues_of("20.10.24", FAULT_TWO_WAY_DATE) == 0);
    CHECK(clues_of("13/04/2024 or so", FAULT_TWO_WAY_DATE) == 0);
    CHECK(clues_of("1,234,567", FAULT_TWO_WAY_NUMBER) == CLUE_POINT);
    CHECK(clues_of("5,62", FAULT_TWO_WAY_NUMBER) == CLUE_COMMA);
    CHECK(clues_of("4,000", FAULT_TWO_WAY_NUMBER) == 0);
    CHECK(clues_of("1.2.3", FAULT_TWO_WAY_NUMBER) == 0);
}

static void check_settled(struct text value, struct value_rules option, unsigned clues)
{
    static struct buffer keys[2];
    struct value_rules settled = plain;
    const struct key_part part = {.type = below(2) ? KEY_AUTO : KEY_TIME};

    settled.settled = clues;
    subjects[0] = value;
    keys[0].size = keys[1].size = 0;
    enum fault doubt = add_checked_key(&keys[0], &plain, &part, value);
    enum fault fault = add_checked_key(&keys[1], &settled, &part, value);
    if (doubt == (option.dates ? FAULT_TWO_WAY_DATE : FAULT_TWO_WAY_NUMBER)) {
        CHECK(clues_settle(clues, doubt));
        doubt = add_checked_key(&keys[0], &option, &part, value);
        if (doubt == FAULT_OTHER_DATE_ORDER) /* the column contradicts itself */
            return;
    }
    CHECK(doubt == fault && text_equal(buffer_text(&keys[0]), buffer_text(&keys[1])));
}

int main(void)
{
    char text[32];

    test_clues();
    for (size_t round = 0; round < 100000; round++) {
        struct value_rules option = plain;
        size_t order = below(3);
        char gap = "/-."[below(3)];
        snprintf(text, sizeof text, "%0*zu%c%0*zu%c%0*zu", (int)below(3), below(35), gap,
                 (int)below(3), below(16), gap, (int)below(5), below(35));
        option.dates = (enum date_order)(DATES_DAY_FIRST + order);
        check_settled(text_of(text), option, CLUES_OF_ORDER ^ (unsigned)CLUE_NOT_DMY << order);

        option = plain;
        option.decimal = ".,"[below(2)];
        snprintf(text, sizeof text, "%s%zu%c%0*zu", below(4) ? "" : "$", below(1200),
                 ".,"[below(2)], (int)below(5), below(1000));
        check_settled(text_of(text), option, clue_of_mark(option.decimal));
    }
    return 0;
}
