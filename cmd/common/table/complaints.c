#include "table/complaints.h"

#include "table/whereabouts.h"

void complain_of_framing(struct place place, enum fault fault)
{
    static const char *const complaints[] = {
        [FAULT_TEXT_AFTER_QUOTE] = "text follows the closing quote of the field that begins here; "
                                   "double the quotes inside it, or give --backslash if they are "
                                   "written \\\", or else --no-quotes",
        [FAULT_OPEN_QUOTE] = "the quote that opens here is never closed; close it, or give "
                             "--no-quotes (or --backslash, if a quote is written \\\")",
        [FAULT_ENDLESS_QUOTE] = "the quote that opens here is not closed within 64 MiB, the limit "
                                "for a record; close it, or give --no-quotes",
        [FAULT_LONG_RECORD] = "this record is longer than the limit of 64 MiB; check its quotes "
                              "(--no-quotes) and its line ends",
        [FAULT_MANY_COLUMNS] = "this record has more than the limit of 100,000 columns; check its "
                               "delimiter and its line ends",
        [FAULT_NUL_IN_HEADER] =
            "the first line has a NUL byte; if the file is UTF-16, give --encoding UTF-16",
    };
    die("%s: %s", WHERE(place), complaints[fault]);
}

static const struct complaint record_complaints[] = {
    [FAULT_NOT_NUMBER] = {"is not a number", "if it stands for no value, list it in --na"},
    [FAULT_NOT_SIZE] = {"is not a size such as 900, 1.5M or 2 GiB",
                        "if it stands for no value, list it in --na"},
    [FAULT_UNKNOWN_ZONE] = {"has a zone name that does not say which zone it is",
                            "give a --tz that goes by that name, such as America/Chicago for CST, "
                            "or --tz and a --time-format that spells the name out"},
    [FAULT_NOT_TIME] = {"is not a time", "give its --time-format, or list it in --na"},
    [FAULT_NOT_DAY] = {"is not a date alone", "with a time in it, give --time that column only"},
    [FAULT_NOT_CLOCK] = {"is not a time of day",
                         "give --time the dates first, then times like 9:30"},
    [FAULT_NO_TIME] = {"is an empty time", "fill it in"},
    [FAULT_TWO_WAY_NUMBER] = {"reads two ways",
                              "say which is the decimal mark with --decimal . or --decimal ,"},
    [FAULT_TWO_WAY_DATE] = {"reads two ways",
                            "give --dates dmy, mdy or ymd, or the key flag s if it is text"},
    [FAULT_OTHER_DECIMAL] = {"does not fit --decimal",
                             "give the other mark, or the key flag s if it is text"},
    [FAULT_OTHER_DATE_ORDER] = {"does not fit --dates",
                                "give another order, or the key flag s if it is text"},
    [FAULT_OUT_OF_RANGE] = {"is too large to compute with", "correct it"},
};

struct complaint complaint_about(enum fault fault)
{
    return record_complaints[fault];
}

struct complaint complaint_about_conflict(unsigned group)
{
    switch (group) {
    case CLUES_OF_MARK:
        return (struct complaint){"has both decimal marks",
                                  "make it use one and name that with --decimal, "
                                  "or give the key flag s if it is text"};
    case CLUES_OF_ORDER:
        return (struct complaint){
            "has dates that no one order of day, month and year fits",
            "make it use one order and name that with --dates, or give the key flag s"};
    case CLUES_OF_OFFSET:
        return (struct complaint){"mixes times that have an offset with times that have none",
                                  "say which zone the latter are in with --tz, such as --tz UTC"};
    case CLUES_OF_EPOCH:
        return (struct complaint){"mixes epochs of different lengths, such as seconds with "
                                  "milliseconds",
                                  "make them one unit, or give --epoch if they are"};
    case CLUES_OF_CLOCK:
        return (struct complaint){"mixes hours and minutes, as in 1:24, with minutes and seconds, "
                                  "as in 1:23.5",
                                  "write them alike, or give the key flag v"};
    default:
        return (struct complaint){
            "mixes plain numbers with dates or times of day, or those with each other",
            "make it use one kind, or read the numbers with --time-format"};
    }
}
