#include "calc/kinds.h"

#include "value/scalar.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

const char *const kind_names[KIND_IN_DOUBT] = {"empty", "integer", "number", "date",
                                               "time",  "clock",   "text"};

/* A column holds numbers or dates, never both, so one list of guesses serves for the two. */
static const unsigned guesses[GUESSES] = {CLUE_POINT | CLUE_NOT_MDY | CLUE_NOT_YMD,
                                          CLUE_COMMA | CLUE_NOT_DMY | CLUE_NOT_YMD,
                                          CLUE_POINT | CLUE_NOT_DMY | CLUE_NOT_MDY};

/* The digits of a value without its sign and trailing zeros, as a string; and their exponent. */
static int64_t significant_digits(const struct decimal *value, char digits[DECIMAL_DIGITS + 2])
{
    wide rest = value->digits < 0 ? -value->digits : value->digits;
    int64_t exponent = -(int64_t)value->scale;
    size_t count = 1;

    for (; rest && rest % 10 == 0; rest /= 10)
        exponent++;
    while (count <= DECIMAL_DIGITS && rest >= powers_of_ten[count])
        count++;
    for (digits[count] = '\0'; count; rest /= 10)
        digits[--count] = (char)('0' + (int)(rest % 10));
    return exponent;
}

static bool comes_back(const struct decimal *value, bool single)
{
    char digits[DECIMAL_DIGITS + 2], given[80], back[80];
    int sure_digits = single ? FLT_DIG : DBL_DIG;

    if (value->digits == 0 ||
        (llabs(value->scale) <= 20 && value->digits < powers_of_ten[sure_digits] &&
         value->digits > -powers_of_ten[sure_digits]))
        return true;
    int64_t exponent = significant_digits(value, digits);
    int places = (int)strlen(digits) - 1;
    snprintf(given, sizeof given, "%c.%se%+03" PRId64, digits[0], digits + 1, exponent + places);
    snprintf(back, sizeof back, "%#.*e", places,
             single ? (double)strtof(given, NULL) : strtod(given, NULL));
    return !value->rounded && strcmp(given, back) == 0;
}

bool fits_double(const struct decimal *value)
{
    return comes_back(value, false);
}

bool fits_float(const struct decimal *value)
{
    return comes_back(value, true);
}

/* Such values lose something as numbers: 007, a telephone's +4930123456, 12 kg, or 40 digits. */
static bool is_code(const struct number *number, const struct value_rules *rules, struct text text)
{
    enum { PHONE_DIGITS = 8 };
    struct number again;

    if (number->whole > 1 && number->digits.data[0] == '0')
        return true;
    if (text.data[0] == '+' && number->whole >= PHONE_DIGITS && number->whole + 1 == text.size)
        return true;
    return number->whole + number->fraction > DECIMAL_DIGITS ||
           (!number->bare && number_parse(&again, rules, text, NUMBER_EXPECTED));
}

static void shape_add_symbol(struct shape *shape, uint16_t symbol)
{
    if (symbols_clash(shape->symbol, symbol))
        shape->kinds |= 1U << KIND_TEXT;
    shape->symbol = symbol ? symbol : shape->symbol;
}

static enum kind shape_add_number(struct shape *shape, const struct number *number,
                                  struct decimal *value)
{
    enum kind kind = number->fraction || number->exponent ? KIND_NUMBER : KIND_INTEGER;
    int64_t whole = (int64_t)number->whole + number->exponent;

    *value = decimal_of_number(number);
    shape->kinds |= 1U << kind;
    shape->clues |= number->clues;
    shape_add_symbol(shape, number->symbol);
    shape->whole = most_of(shape->whole, whole > 0 ? (uint32_t)whole : 0);
    shape->fraction = most_of(shape->fraction, value->scale > 0 ? (uint32_t)value->scale : 0);
    shape->beyond_int64 |= value->digits != (int64_t)value->digits;
    shape->beyond_double = shape->beyond_double || !fits_double(value);
    return kind;
}

/* Adds the value to the shape. After a fault, the kind is set only if --tz would cure that. */
static enum fault shape_add(struct shape *shape, const struct value_rules *rules, struct text text,
                            struct decimal *value, enum kind *kind)
{
    struct scalar scalar;
    enum fault fault = scalar_parse(&scalar, rules, text, SCALAR_POSSIBLE);

    if (fault == FAULT_TWO_WAY_DATE)
        shape->clues |= scalar.moment.clues;
    if (fault == FAULT_UNKNOWN_ZONE && !rules->zone) {
        shape->unknown_zone = true;
        *kind = KIND_TIME;
    }
    if (fault)
        return fault;
    if (scalar.kind == SCALAR_NUMBER && is_code(&scalar.number, rules, text))
        return FAULT_NOT_NUMBER;
    *kind = scalar.kind == SCALAR_NUMBER ? shape_add_number(shape, &scalar.number, value)
                                         : shape_add_moment(shape, rules, &scalar.moment, value);
    return FAULT_NONE;
}

static bool add_guess(struct shape *shape, const struct value_rules *rules, struct text text,
                      size_t guess, struct decimal *value)
{
    struct value_rules guessed = *rules;
    enum kind kind = KIND_TEXT;

    guessed.settled = guesses[guess];
    enum fault fault = shape_add(shape, &guessed, text, value, &kind);
    shape->kinds |= 1U << kind;
    return fault == FAULT_NONE;
}

bool survey_guess(const struct value_rules *rules, struct text text, size_t guess,
                  struct decimal *value)
{
    return add_guess(&(struct shape){0}, rules, text, guess, value);
}

enum kind survey_add_any(struct survey *survey, const struct value_rules *rules, struct text text,
                         struct decimal *value)
{
    enum kind kind = KIND_TEXT;

    if (value_is_missing(rules, text))
        return KIND_EMPTY;
    enum fault fault = shape_add(&survey->sure, rules, text, value, &kind);
    if (fault == FAULT_TWO_WAY_NUMBER || fault == FAULT_TWO_WAY_DATE) {
        survey->doubt = fault;
        for (size_t guess = 0; guess < GUESSES; guess++)
            add_guess(&survey->guessed[guess], rules, text, guess, value);
        return KIND_IN_DOUBT;
    }
    survey->sure.kinds |= 1U << kind;
    return fault && kind != KIND_TEXT ? KIND_IN_DOUBT : kind;
}

static void shape_combine(struct shape *total, const struct shape *part)
{
    total->kinds |= part->kinds;
    total->clues |= part->clues;
    total->whole = most_of(total->whole, part->whole);
    total->fraction = most_of(total->fraction, part->fraction);
    total->hours = most_of(total->hours, part->hours);
    total->beyond_int64 |= part->beyond_int64;
    total->beyond_double |= part->beyond_double;
    total->zoned |= part->zoned;
    total->elapsed |= part->elapsed;
    total->unknown_zone |= part->unknown_zone;
    shape_add_symbol(total, part->symbol);
}

void survey_combine(struct survey *total, const struct survey *part)
{
    shape_combine(&total->sure, &part->sure);
    for (size_t guess = 0; guess < GUESSES; guess++)
        shape_combine(&total->guessed[guess], &part->guessed[guess]);
    total->doubt = total->doubt ? total->doubt : part->doubt;
}

/* Integers widen to numbers and dates to times. Any other mixture is text. */
static enum kind kind_of_all(unsigned kinds)
{
    if (kinds == (1U << KIND_INTEGER | 1U << KIND_NUMBER))
        return KIND_NUMBER;
    if (kinds == (1U << KIND_DATE | 1U << KIND_TIME))
        return KIND_TIME;
    return !kinds ? KIND_EMPTY : kinds & (kinds - 1) ? KIND_TEXT : (enum kind)lowest_bit(kinds);
}

struct verdict survey_verdict(const struct survey *survey)
{
    struct verdict verdict = {.shape = survey->sure};
    unsigned clues = survey->sure.clues & (CLUES_OF_MARK | CLUES_OF_ORDER);

    while (verdict.guess < GUESSES - 1 && (clues & ~guesses[verdict.guess]))
        verdict.guess++;
    shape_combine(&verdict.shape, &survey->guessed[verdict.guess]);
    verdict.kind = clues_in_conflict(verdict.shape.clues & ~(unsigned)CLUES_OF_OFFSET)
                       ? KIND_TEXT
                       : kind_of_all(verdict.shape.kinds);
    if (verdict.kind == KIND_TEXT)
        return verdict;
    if (survey->doubt && !clues_settle(clues, survey->doubt)) {
        verdict.needs = survey->doubt == FAULT_TWO_WAY_NUMBER ? "--decimal" : "--dates";
        verdict.kind = verdict.kind == KIND_INTEGER ? KIND_NUMBER : verdict.kind;
    } else if (verdict.shape.unknown_zone || clues_in_conflict(verdict.shape.clues)) {
        verdict.needs = "--tz";
    }
    return verdict;
}

struct views views_of(const struct value_rules *rules)
{
    struct views views = {rules->time_format ? 2 : 1, {*rules, *rules}};

    views.rules[1].time_format = NULL;
    return views;
}
