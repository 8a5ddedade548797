/* Decimals against arithmetic as it is done on paper, one digit at a time. */
#include "check.h"
#include "value/decimal.h"

enum { PLACES = 64, WIDTH = 2 * PLACES };

/* digit[i] counts 10^(i - PLACES). Once carried, all have the number's sign and are below 10. */
struct exact {
    int digit[WIDTH];
};

static int sign_of(const struct exact *value)
{
    for (size_t i = WIDTH; i--;)
        if (value->digit[i])
            return value->digit[i] < 0 ? -1 : 1;
    return 0;
}

static struct exact carried(struct exact value)
{
    for (size_t i = 0; i + 1 < WIDTH; i++) {
        value.digit[i + 1] += value.digit[i] / 10;
        value.digit[i] %= 10;
    }
    int sign = sign_of(&value);
    for (size_t i = 0; i + 1 < WIDTH; i++) {
        if (value.digit[i] * sign < 0) {
            value.digit[i] += 10 * sign;
            value.digit[i + 1] -= sign;
        }
    }
    return value;
}

/* a + b * times */
static struct exact plus(struct exact a, struct exact b, int times)
{
    for (size_t i = 0; i < WIDTH; i++)
        a.digit[i] += b.digit[i] * times;
    return carried(a);
}

static struct exact product_of(struct exact a, struct exact b)
{
    struct exact product = {0};

    for (size_t i = 0; i < WIDTH; i++)
        for (size_t j = 0; a.digit[i] && j < WIDTH; j++)
            if (b.digit[j])
                product.digit[i + j - PLACES] += a.digit[i] * b.digit[j];
    return carried(product);
}

static int order_of(struct exact a, struct exact b)
{
    struct exact difference = plus(a, b, -1);
    return sign_of(&difference);
}

static struct exact exact_of(struct decimal value)
{
    struct exact exact = {0};

    for (int i = PLACES - value.scale; value.digits; value.digits /= 10)
        exact.digit[i++] = (int)(value.digits % 10);
    return exact;
}

/* With no needless zeros. */
static struct text written(struct buffer *out, struct exact value)
{
    size_t top = WIDTH - 1, bottom = 0;

    while (top > PLACES && !value.digit[top])
        top--;
    while (bottom < PLACES && !value.digit[bottom])
        bottom++;
    buffer_set(out, text_of(sign_of(&value) < 0 ? "-" : ""));
    for (size_t i = top + 1; i-- > bottom;) {
        if (i == PLACES - 1)
            buffer_add_byte(out, '.');
        buffer_add_byte(out, (char)('0' + abs(value.digit[i])));
    }
    return buffer_text(out);
}

struct operand {
    struct buffer text;
    struct exact exact;
    struct decimal decimal;
};

/* Makes a number with up to most digits on each side of the point, and checks parsing and printing.
 */
static void choose(struct operand *operand, size_t most)
{
    const struct value_rules rules = {.decimal = '.'};
    int sign = below(2) ? 1 : -1;
    size_t end = PLACES + below(most + 1);
    struct buffer printed = {0};
    unsigned clues;

    operand->exact = (struct exact){0};
    for (size_t i = PLACES - below(most + 1); i < end; i++)
        operand->exact.digit[i] = sign * (int)(below(2) ? below(10) : 9 * below(2));
    struct text text = written(&operand->text, operand->exact);
    CHECK(!decimal_parse(&operand->decimal, &clues, &rules, text));
    CHECK(!operand->decimal.rounded && !order_of(exact_of(operand->decimal), operand->exact));
    decimal_print(&printed, &operand->decimal, '.');
    CHECK(text_equal(buffer_text(&printed), text));
    buffer_free(&printed);
}

static void check_pair(const struct operand *a, const struct operand *b, size_t most)
{
    struct decimal sum = a->decimal, product = a->decimal;
    int order = decimal_compare(&a->decimal, &b->decimal);

    CHECK((order > 0) - (order < 0) == order_of(a->exact, b->exact));
    if (decimal_add(&sum, &b->decimal))
        CHECK(!order_of(exact_of(sum), plus(a->exact, b->exact, 1)));
    else
        CHECK(2 * most >= DECIMAL_DIGITS && !order_of(exact_of(sum), a->exact));
    if (decimal_multiply(&product, &b->decimal))
        CHECK(!order_of(exact_of(product), product_of(a->exact, b->exact)));
    else
        CHECK(4 * most > DECIMAL_DIGITS && !order_of(exact_of(product), a->exact));
}

/* The result is at most the value, and one more in its last place is above it. */
static void check_rescaling(const struct operand *a)
{
    struct decimal floor = {.scale = (int32_t)below(19)};

    CHECK(decimal_at_scale(&a->decimal, floor.scale, &floor.digits));
    CHECK(order_of(exact_of(floor), a->exact) <= 0);
    floor.digits++;
    CHECK(order_of(exact_of(floor), a->exact) > 0);
}

/* The quotient has 15 digits and is within half of its last place; at a tie, that digit is even. */
static void check_division(const struct operand *a, size_t most)
{
    int divisor = (int)(below(2) ? 1 + below(100000) : 1U << below(17));
    struct decimal quotient;

    if (!decimal_divide(&quotient, &a->decimal, (uint64_t)divisor)) {
        CHECK(2 * most > COMPUTED_DIGITS);
        return;
    }
    wide size = quotient.digits < 0 ? -quotient.digits : quotient.digits;
    CHECK(!a->decimal.digits ||
          (size >= powers_of_ten[COMPUTED_DIGITS - 1] && size <= powers_of_ten[COMPUTED_DIGITS]));
    struct exact error = plus(a->exact, exact_of(quotient), -divisor);
    int excess = order_of(plus((struct exact){0}, error, 2 * sign_of(&error)),
                          exact_of((struct decimal){divisor, quotient.scale, false}));
    CHECK(excess < 0 || (excess == 0 && size % 2 == 0));
}

int main(void)
{
    static const size_t most_digits[] = {1, 3, 7, 9, 18, 19};
    struct operand a = {0}, b = {0};

    for (size_t round = 0; round < 20000; round++) {
        size_t most = PICK(most_digits);
        subjects[0] = subjects[1] = (struct text){0};
        choose(&a, most);
        choose(&b, most);
        subjects[0] = buffer_text(&a.text);
        subjects[1] = buffer_text(&b.text);
        check_pair(&a, &b, most);
        check_rescaling(&a);
        check_division(&a, most);
    }
    buffer_free(&a.text);
    buffer_free(&b.text);
    return 0;
}
