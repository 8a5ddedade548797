#include "value/rules.h"

#include <strings.h>

bool value_is_missing_word(const struct value_rules *rules, struct text text)
{
    text = text_trim(text);
    if (text.size == 0)
        return true;
    for (const char *rest = rules->missing; *rest; rest += *rest == ',') {
        struct text word = {rest, strcspn(rest, ",")};
        rest += word.size;
        word = text_trim(word);
        if (word.size == text.size && strncasecmp(word.data, text.data, text.size) == 0)
            return true;
    }
    return false;
}
