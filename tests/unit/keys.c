/* Keys must order as their values do. Values are made first and then spelled: none is parsed. */
#include "encoding.h"

#include <ctype.h>
#include <time.h>

enum kind { NUMBER, TIME, CLOCK, TEXT, EMPTY };
enum { POINT = 50, POOL = 300, UNDECIDED = 2 };

struct value {
    enum kind kind;
    int sign;
    char digits[2 * POINT + 1]; /* in fixed point */
    int64_t seconds;
    uint32_t nanos;
    char text[200];
    size_t size;
};

#define SPELL(value, ...)                                                                          \
    ((value)->size += (size_t)snprintf((value)->text + (value)->size,                              \
                                       sizeof(value)->text - (value)->size, __VA_ARGS__))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static const struct value_rules rules = {.missing = DEFAULT_MISSING};

static struct text text_of_value(const struct value *value)
{
    return (struct text){value->text, value->size};
}

/* Digits first to end, with needless zeros. A mark stands before digit number point. */
static void spell_digits(struct value *value, int first, int end, int point, bool grouped)
{
    if (!grouped && below(4) == 0)
        first -= (int)below(6);
    if (below(4) == 0)
        end += (int)below(4);
    for (int at = first; at < end; at++) {
        bool gap = grouped && at > first && at < point && (point - at) % 3 == 0;
        SPELL(value, "%s%c", at == point ? "." : gap ? " " : "", value->digits[at]);
    }
}

static void make_number(struct value *value)
{
    static const char *const plus[][2] = {{"", ""}, {"+", ""}, {"$", ""}, {" ", " "}, {"", "%"}};
    static const char *const minus[][2] = {{"-", ""}, {"(", ")"}, {"-$", ""},
                                           {"", "-"}, {"-", " "}, {"- ", ""}};
    int reach = below(4) ? 3 : below(2) ? 17 : 44;
    int first = POINT - reach + (int)below(2 * (size_t)reach), end = first;

    memset(value->digits, '0', sizeof value->digits - 1);
    for (size_t count = below((size_t)reach); count && end < 2 * POINT - 5; count--)
        value->digits[end++] = "0019"[below(4)];
    bool negative = below(3) == 0, zero = !strpbrk(value->digits, "19");
    const char *const *dress = below(2)   ? *(negative ? minus : plus)
                               : negative ? PICK(minus)
                                          : PICK(plus);
    int point = below(5) ? POINT : first + 1;
    value->sign = zero ? 0 : negative ? -1 : 1;
    first = first < point ? first : point - 1;
    SPELL(value, "%s", dress[0]);
    spell_digits(value, first, end > point ? end : point, point,
                 value->digits[first] != '0' && below(4) == 0);
    if (point != POINT)
        SPELL(value, "e%d", POINT - point);
    SPELL(value, "%s", dress[1]);
}

static void make_time(struct value *value)
{
    static const char *const formats[] = {"%04Y-%m-%dT%T", "%04Y-%m-%d %T", "%04Y/%m/%d %T",
                                          "%d.%m.%04Y %T", "%d/%b/%04Y:%T", "%a, %B %d, %04Y %T"};
    static const struct {
        const char *text;
        int minutes;
    } zones[] = {{"", 0},        {"Z", 0},       {" UTC", 0},    {"-00:00", 0},
                 {"+00:00", 0},  {"+01", 60},    {"+01:00", 60}, {"-0930", -570},
                 {" +0100", 60}, {" EST", -300}, {" CEST", 120}};
    size_t zone = below(COUNT_OF(zones));
    struct tm fields;

    value->seconds = below(2) ? 1706659200 + 1800 * (int64_t)below(4)
                              : INT64_C(-62135500000) + (int64_t)below(315537000000);
    value->nanos = below(2) ? 0 : below(2) ? 500000000 : (uint32_t)below(1000000000);
    time_t shown = (time_t)(value->seconds + 60 * zones[zone].minutes);
    value->size =
        strftime(value->text, sizeof value->text, PICK(formats), gmtime_r(&shown, &fields));
    if (value->nanos || below(2)) {
        SPELL(value, ".%09u", value->nanos);
        value->size -= value->nanos % 100000000 ? 0 : below(9);
    }
    SPELL(value, "%s", zones[zone].text);
}

static void make_clock(struct value *value)
{
    int seconds = below(2) ? 1800 * (int)below(50) : (int)below(400000), hour = seconds / 3600;
    bool halves = hour < 24 && below(3) == 0;

    value->seconds = seconds;
    value->nanos = below(2) ? 0 : 250000000 * (uint32_t)below(4);
    SPELL(value, "%0*d:%02d", (int)below(4), halves ? (hour + 11) % 12 + 1 : hour,
          seconds / 60 % 60);
    if (seconds % 60 || value->nanos || below(2))
        SPELL(value, ":%02d", seconds % 60);
    if (value->nanos)
        SPELL(value, ".%02u%s", value->nanos / 10000000, below(2) ? "0" : "");
    SPELL(value, "%s", !halves ? "" : hour < 12 ? " AM" : "pm");
}

static void make_text(struct value *value)
{
    static const char bytes[] = "aAbZ00129 .\0\1\2\xff";

    SPELL(value, "%s", below(2) ? "x" : below(2) ? "X" : "#0123456789abcdefghijklmnopqrstuvwxyz");
    for (size_t count = below(5); count; count--)
        value->text[value->size++] = bytes[below(sizeof bytes - 1)];
}

static struct value make_value(enum key_type type)
{
    struct value value = {.kind = type == KEY_NUMBER ? NUMBER
                                  : type == KEY_TIME ? TIME
                                                     : (enum kind)below(4)};

    if (below(30) == 0)
        value.kind = EMPTY;
    if (value.kind == NUMBER)
        make_number(&value);
    else if (value.kind == TIME)
        make_time(&value);
    else if (value.kind == CLOCK)
        make_clock(&value);
    else if (value.kind == TEXT)
        make_text(&value);
    else if (type >= KEY_NUMBER && below(2))
        SPELL(&value, "n/a");
    if (value.kind != EMPTY && type != KEY_AUTO && type < KEY_NUMBER)
        value.kind = TEXT;
    return value;
}

/* Takes a run of digits, and returns it without its leading zeros. */
static struct text take_run(struct text *text)
{
    while (text->size && text->data[0] == '0')
        *text = text_from(*text, 1);
    struct text run = {text->data, 0};
    for (; text->size && is_digit(text->data[0]); run.size++)
        *text = text_from(*text, 1);
    return run;
}

static int compare_text(struct text a, struct text b, bool folded, bool natural)
{
    while (a.size && b.size) {
        int x = (unsigned char)a.data[0], y = (unsigned char)b.data[0], order;
        if (natural && isdigit(x) && isdigit(y)) {
            struct text p = take_run(&a), q = take_run(&b);
            order = p.size == q.size ? memcmp(p.data, q.data, p.size) : ORDER(p.size, q.size);
        } else {
            order = folded ? tolower(x) - tolower(y) : x - y;
            a = text_from(a, 1), b = text_from(b, 1);
        }
        if (order)
            return ORDER(order, 0);
    }
    return ORDER(a.size, b.size);
}

static int compare_digits(const struct value *a, const struct value *b)
{
    return strcmp(a->digits, b->digits);
}

/* UNDECIDED stands for two spellings of one value, which must differ one way or the other. */
static int compare(const struct key_part *part, const struct value *a, const struct value *b)
{
    struct text x = text_of_value(a), y = text_of_value(b);
    int order = 0;

    if (a->kind != b->kind || a->kind == EMPTY)
        return ORDER(a->kind, b->kind);
    if (a->kind == NUMBER)
        order = a->sign == b->sign ? a->sign * compare_digits(a, b) : a->sign - b->sign;
    else if (a->kind == TIME || a->kind == CLOCK)
        order =
            a->seconds == b->seconds ? ORDER(a->nanos, b->nanos) : ORDER(a->seconds, b->seconds);
    else
        order = compare_text(x, y, part->folded, part->type == KEY_NATURAL);
    if (!order && part->type < KEY_NUMBER && compare_text(x, y, part->folded, false))
        return UNDECIDED;
    return part->descending ? ORDER(0, order) : ORDER(order, 0);
}

static void test_two_columns(const struct key_part parts[2])
{
    static struct value rows[POOL][2];
    static struct buffer keys[POOL];

    for (size_t i = 0; i < POOL; i++) {
        keys[i].size = 0;
        for (size_t column = 0; column < 2; column++) {
            bool repeat = i && !column && below(3) == 0;
            rows[i][column] = repeat ? rows[below(i)][0] : make_value(parts[column].type);
            subjects[0] = text_of_value(&rows[i][column]);
            CHECK(!add_checked_key(&keys[i], &rules, &parts[column], subjects[0]));
        }
        for (size_t j = 0; j < i; j++) {
            size_t column = compare(&parts[0], rows[i], rows[j]) == 0;
            subjects[0] = text_of_value(&rows[i][column]);
            subjects[1] = text_of_value(&rows[j][column]);
            int wanted = compare(&parts[column], &rows[i][column], &rows[j][column]);
            int order = checked_order(buffer_text(&keys[i]), buffer_text(&keys[j]));
            CHECK(wanted == UNDECIDED ? order != 0 : order == wanted);
        }
    }
}

/* Short strings of the bytes that numbers are made of reach the odd corners of both encoders. */
static void test_spellings_stay_apart(void)
{
    static struct buffer keys[2];
    char text[2][20];

    for (size_t round = 0; round < 300000; round++) {
        struct key_part part = {.descending = below(2)};
        struct value_rules any = {"\0.,"[below(3)], below(2), .missing = DEFAULT_MISSING};
        bool read = true;
        for (size_t i = 0; i < 2; i++) {
            subjects[i] = (struct text){text[i], below(below(4) ? 6 : sizeof text[i])};
            for (size_t at = 0; at < subjects[i].size; at++)
                text[i][at] = "000001117.,-e :"[below(15)];
            keys[i].size = 0;
            read &= !add_checked_key(&keys[i], &any, &part, subjects[i]);
        }
        if (read)
            CHECK(!checked_order(buffer_text(&keys[0]), buffer_text(&keys[1])) ==
                  text_equal(subjects[0], subjects[1]));
    }
}

static void check_each_flag(struct text value)
{
    static const struct value_rules usual = {.missing = DEFAULT_MISSING};
    static struct buffer key;

    subjects[0] = value;
    for (size_t flag = 0; flag < COUNT_OF(every_flag); flag++) {
        key.size = 0;
        add_checked_key(&key, &usual, &every_flag[flag], value);
    }
    add_checked_key(&key, &usual, &(struct key_part){0, KEY_SIZE}, value);
}

/* The fast exits must decline what is one byte away from their shapes and means something else. */
static void test_near_misses(void)
{
    static const char *const shapes[] = {"2024-02-29",
                                         "0001-01-01 00:00:00",
                                         "2023-12-31T23:59:59.5Z",
                                         "1999-10-20T19:50:50.123456789-09:30",
                                         "9999-02-28 20:00:00+00:00",
                                         "2000-11-30T00:00:00.000+23:59",
                                         "1700000000",
                                         "-1234567890.12345",
                                         "0.50",
                                         "3fa85f64-5717-4562",
                                         "31dec2024",
                                         "1.234.567.890",
                                         "192.168.1.20",
                                         "1.2.2024",
                                         "123456789e-123-",
                                         "1234567890e-123-",
                                         "2024-01-31 10:00:00-01",
                                         "21st May 2024",
                                         "9:30",
                                         "09:59:00.5",
                                         "125:10:00",
                                         "2019.04.19.",
                                         "[1 May 2024]",
                                         "Dec 4 04:47:44 2005",
                                         "17/06/09",
                                         "1.5 KiB",
                                         "1700000000500.25",
                                         "March",
                                         "May, Sunday morning",
                                         "Sat",
                                         "€",
                                         "€ １",
                                         "１２",
                                         "Ürümqi",
                                         "−inf"};
    char text[64];

    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t size = strlen(shapes[i]);
        for (size_t at = 0; at <= size; at++) {
            memcpy(text, shapes[i], size);
            check_each_flag((struct text){text, at});
            for (int byte = 0; byte < 256; byte++) {
                text[at] = (char)byte;
                check_each_flag((struct text){text, max_size(size, at + 1)});
            }
        }
    }
}

int main(void)
{
    const size_t choices = 2 * COUNT_OF(every_flag);

    for (size_t pair = 0; pair < choices * choices; pair++) {
        size_t first = pair / choices, second = pair % choices;
        struct key_part parts[2] = {every_flag[first / 2], every_flag[second / 2]};
        parts[0].descending = first % 2;
        parts[1].descending = second % 2;
        test_two_columns(parts);
    }
    test_spellings_stay_apart();
    test_near_misses();
    return 0;
}
