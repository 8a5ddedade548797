#include "value/zone_names.h"

#include <strings.h>

static const struct {
    char name[ZONE_NAME_SIZE];
    int hours;
} unambiguous[] = {{"EST", -5}, {"EDT", -4}, {"PST", -8}, {"PDT", -7}, {"CET", 1},
                   {"CEST", 2}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"JST", 9}};

/* Those of tzdata, and then some that people write although tzdata has dropped them. */
static const char others[][ZONE_NAME_SIZE] = {
    "ACDT", "ACST", "ADT",  "AEDT", "AEST", "AKDT", "AKST", "AST",  "AWDT", "AWST", "BST",
    "CAT",  "ChST", "CST",  "EAT",  "EEST", "EET",  "HDT",  "HKST", "HKT",  "HST",  "IDT",
    "IST",  "KDT",  "KST",  "MEST", "MET",  "MSD",  "MSK",  "NDT",  "NST",  "NZDT", "NZST",
    "PKST", "PKT",  "SAST", "SST",  "WAT",  "WEST", "WET",  "WIB",  "WIT",  "WITA", "AFT",
    "AMT",  "ART",  "BOT",  "BRST", "BRT",  "CLST", "CLT",  "COT",  "CT",   "ECT",  "ET",
    "FJT",  "GST",  "ICT",  "IRDT", "IRST", "MESZ", "MEZ",  "MMT",  "MT",   "MYT",  "NPT",
    "PET",  "PHT",  "PT",   "PYT",  "SGT",  "TRT",  "UYT",  "UZT",  "VET"};

/* Pads a name with zeros, as the tables have them. False if it is too long to be one. */
static bool pad(char padded[ZONE_NAME_SIZE], struct text name)
{
    memset(padded, 0, ZONE_NAME_SIZE);
    if (name.size >= ZONE_NAME_SIZE)
        return false;
    for (size_t at = 0; at < name.size; at++)
        padded[at] = name.data[at];
    return true;
}

static bool find_unambiguous(const char name[ZONE_NAME_SIZE], int32_t *offset)
{
    for (size_t i = 0; i < COUNT_OF(unambiguous); i++) {
        if (memcmp(name, unambiguous[i].name, ZONE_NAME_SIZE) == 0) {
            *offset = unambiguous[i].hours * 3600;
            return true;
        }
    }
    return false;
}

bool zone_name_is_utc(struct text name)
{
    char first = (char)(name.data[0] | 0x20);

    if (name.size != 3)
        return name.size == 1 && first == 'z';
    return (first == 'u' || first == 'g') &&
           strncasecmp(name.data, first == 'u' ? "UTC" : "GMT", 3) == 0;
}

bool zone_name_is_known(struct text name)
{
    char padded[ZONE_NAME_SIZE];
    int32_t offset;

    if (!pad(padded, name))
        return false;
    if (zone_name_is_utc(name) || find_unambiguous(padded, &offset))
        return true;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (memcmp(padded, others[i], ZONE_NAME_SIZE) == 0)
            return true;
    return false;
}

bool zone_name_offset(const struct zone *zone, struct text name, int64_t local, int32_t *offset)
{
    char padded[ZONE_NAME_SIZE];

    *offset = 0;
    return zone_name_is_utc(name) ||
           (pad(padded, name) && ((zone && zone_offset_named(zone, padded, local, offset)) ||
                                  find_unambiguous(padded, offset)));
}
