#include "value/clues.h"

#include "value/scalar.h"

static bool are_several(unsigned clues)
{
    return (clues & (clues - 1)) != 0;
}

unsigned clues_in_conflict(unsigned clues)
{
    static const unsigned exclusive[] = {CLUES_OF_MARK, CLUES_OF_KIND, CLUES_OF_OFFSET,
                                         CLUES_OF_EPOCH, CLUES_OF_CLOCK};

    if ((clues & CLUES_OF_ORDER) == CLUES_OF_ORDER)
        return CLUES_OF_ORDER;
    for (size_t i = 0; i < COUNT_OF(exclusive); i++)
        if (are_several(clues & exclusive[i]))
            return exclusive[i];
    return 0;
}

unsigned value_clues(const struct value_rules *rules, struct text value, enum fault doubt)
{
    struct value_rules unsettled = *rules;
    struct scalar scalar;

    unsettled.settled = 0;
    if (value_is_missing(rules, value))
        return 0;
    enum fault fault = scalar_parse(&scalar, &unsettled, value, SCALAR_POSSIBLE);
    if (doubt == FAULT_TWO_WAY_NUMBER)
        return !fault && scalar.kind == SCALAR_NUMBER ? scalar.number.clues & CLUES_OF_MARK : 0;
    if (scalar.kind != SCALAR_TIME || (fault && fault != FAULT_TWO_WAY_DATE))
        return 0;
    return scalar.moment.clues & CLUES_OF_ORDER;
}
