/* The vector reader of numbers against the one that takes them singly. */
#include "value/tiny_numbers.h"
#include "check.h"
#include "value/decimal.h"

static struct text random_text(struct buffer *buffer)
{
    static const char rare[] = "-.,+ e/:\n\x80\xb5";
    char bytes[12];
    size_t size = below(sizeof bytes);

    for (size_t i = 0; i < size; i++)
        bytes[i] = below(12) ? (char)('0' + below(10)) : PICK(rare);
    if (size && below(2))
        bytes[below(size)] = ".,"[below(2)];
    if (size && below(3) == 0)
        bytes[0] = '-';
    return padded_with(buffer, (struct text){bytes, size}, "5.,-"[below(4)]);
}

static void check_one(const struct value_rules *rules, unsigned known, struct text text,
                      int64_t digits, int64_t scale)
{
    struct decimal value;
    unsigned clues = 0;
    bool plain = decimal_parse_short(&value, &clues, rules, text) && !(clues & ~known);

    subjects[0] = text;
    if (scale != DECLINED)
        CHECK(plain && value.digits == digits && value.scale == scale);
    else
        CHECK(!plain || text.size > TINY_SIZE || value.scale == 3);
}

int main(void)
{
    struct buffer buffers[TINY_NUMBERS] = {0};

    for (size_t round = 0; round < 20000; round++) {
        const unsigned known = (unsigned)below(3); /* no mark, a point or a comma */
        const struct value_rules rules = {.decimal = "\0\0.,"[below(4)],
                                          .point_may_group = below(2),
                                          .settled = (unsigned)below(3)};
        const size_t count = below(TINY_NUMBERS + 1);
        struct tiny_numbers numbers;
        for (size_t i = 0; i < count; i++)
            tiny_numbers_set(&numbers, i, random_text(&buffers[i]));
        tiny_numbers_read(&numbers, count, number_style_of(&rules, known));
        for (size_t i = 0; i < count; i++)
            check_one(&rules, known, buffer_text(&buffers[i]), numbers.digits[i],
                      numbers.scales[i]);
    }
    for (size_t i = 0; i < TINY_NUMBERS; i++)
        buffer_free(&buffers[i]);
    return 0;
}
