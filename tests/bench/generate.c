/* generate SHAPE ROWS [SEED]: prints made-up CSV for the demo and the benchmark. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PICK(words) (words)[below(sizeof(words) / sizeof((words)[0]))]

enum { START = 1700000000, DAY = 86400 };

static uint64_t state, rows;

/* The finaliser of splitmix64. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static unsigned below(uint64_t bound)
{
    state += 0x9e3779b97f4a7c15;
    return (unsigned)(mix(state) % bound);
}

static void print_time(const char *format, int64_t seconds)
{
    time_t time = (time_t)seconds;
    struct tm fields;
    char text[64];

    strftime(text, sizeof text, format, gmtime_r(&time, &fields));
    fputs(text, stdout);
}

/* Arguments are evaluated in no fixed order, so each printf draws at most once. */
static void print_decimal(const char *before, unsigned least, unsigned span, char mark, int places)
{
    unsigned scale = 1;

    for (int i = 0; i < places; i++)
        scale *= 10;
    unsigned value = below((uint64_t)span * scale);
    printf("%s%u%c%0*u", before, least + value / scale, mark, places, value % scale);
}

static unsigned some_id(void)
{
    return below(rows / 2000 + 3);
}

static void print_position(void)
{
    print_decimal(",", 48, 6, '.', 6);
    print_decimal(",", 6, 9, '.', 6);
    print_decimal(",", 0, 130, '.', 1);
    putchar('\n');
}

static void print_event(const char *id_format, unsigned id, uint64_t seconds)
{
    printf(id_format, id);
    printf(",%" PRIu64, START + seconds);
    print_position();
}

static void events(uint64_t row)
{
    unsigned id = some_id();

    (void)row;
    print_event("device-%05u", id, below(2 * (uint64_t)DAY));
}

static void sorted(uint64_t row)
{
    print_event("device-%05u", (unsigned)(row / 2000), row % 2000 * 43);
}

static void reversed(uint64_t row)
{
    sorted(rows - row);
}

static void equal(uint64_t row)
{
    sorted(row * 0);
}

static void stray(uint64_t row)
{
    unsigned id = some_id();

    print_event("disc-%05u 9\"", id, mix(row) % DAY);
}

static void names(uint64_t row)
{
    static const char *const formats[] = {"Sensor%u-a", "sensor%u-B", "SENSOR%u-a", "Zähler%u",
                                          "zÄhler%u"};
    const char *format = PICK(formats);

    print_event(format, some_id(), mix(row) % DAY);
}

static void quoted(uint64_t row)
{
    printf("\"device-%05u\",\"%" PRIu64, some_id(), START + mix(row) % DAY);
    print_decimal("\",\"", 48, 6, '.', 6);
    print_decimal("\",\"", 6, 9, '.', 6);
    print_decimal("\",\"", 0, 130, '.', 1);
    puts("\"");
}

static void commas(uint64_t row)
{
    printf("device-%05u;%" PRIu64, some_id(), START + row);
    print_decimal(";", 0, 100000, ',', 2);
    print_decimal(";", 6, 9, ',', 6);
    putchar('\n');
}

static void dates(uint64_t row)
{
    printf("device-%05u,", some_id());
    print_time("%d %b %Y %H:%M:%S", (int64_t)(START + mix(row) % (400 * (uint64_t)DAY)));
    print_position();
}

/* One amount and one time, each in several spellings. */
static void spellings(uint64_t row)
{
    unsigned cents = 100000 + below(99900000);
    int64_t time = (int64_t)(START + mix(row) % (400 * (uint64_t)DAY));

    printf("%u.%02u,\"$%u,%03u.%02u\",%.7e,", cents / 100, cents % 100, cents / 100000,
           cents / 100 % 1000, cents % 100, cents / 100.0);
    print_time("%Y-%m-%d %H:%M:%S,%m/%d/%Y %I:%M:%S %p,", time);
    print_time("%a %b %d %H:%M:%S %Y,%H:%M:%S\n", time);
}

static void slashes(uint64_t row)
{
    printf("device-%05u,%u/%u/%u", some_id(), 1 + below(28), 1 + below(12),
           2000 + (unsigned)(mix(row) % 25));
    print_position();
}

static void wide(uint64_t row)
{
    for (int column = 1; column < 500; column++)
        printf("%u,", below(1000));
    printf("%" PRIu64 "\n", mix(row) % 1000000000);
}

static void long_keys(uint64_t row)
{
    for (unsigned part = 0; part < 255; part++)
        printf("segment-%07u/", part % 64 == 63 ? below(4) : part);
    printf("%016" PRIx64 ",%" PRIu64 "\n", mix(row), row);
}

static void ticks(uint64_t row)
{
    uint64_t symbol = mix(below(below(500) + 1) + 1), micros = row * 20000 + below(20000);

    print_time("%Y-%m-%dT%H:%M:%S", (int64_t)(START + micros / 1000000));
    printf(".%06" PRIu64 "Z,S", micros % 1000000);
    for (uint64_t letters = 1 + symbol % 3; letters; letters--)
        putchar((int)('A' + (symbol /= 26) % 26));
    print_decimal(",", 100, 50, '.', 2);
    printf(",%u\n", 1 + below(900));
}

/* As in the One Billion Row Challenge: 400 names of uneven length, each with its own climate. */
static void stations(uint64_t row)
{
    unsigned station = below(400);
    uint64_t name = mix(station + 1);
    int tenths = (int)(name % 300) - 200 + (int)below(200);

    (void)row;
    tenths += (int)below(200);
    putchar('A' + (int)(station % 20));
    putchar('a' + (int)(station / 20));
    for (uint64_t left = 2 + (name >> 20) % 7 + (station % 8 ? 0 : (name >> 30) % 14); left; left--)
        putchar('a' + (int)(mix(name + left) % 26));
    printf(";%s%d.%d\n", tenths < 0 ? "-" : "", abs(tenths) / 10, abs(tenths) % 10);
}

/* Nearly every page is rare: 6 million rows have about 3 million. */
static void pages(uint64_t row)
{
    unsigned page = below(below(rows) + 1);

    printf("%u,https://example.com/articles/%u/page-%u.html", (unsigned)(START + row / 20),
           page % 97, page);
    printf(",%u\n", below(90000));
}

static void weblog(uint64_t row)
{
    static const char *const areas[] = {"books", "garden", "kitchen", "outdoor", "toys"};
    static const char *const agents[] = {"curl/8.5", "Firefox/128", "Chrome/126"};
    uint64_t visitor = mix(below(100000));

    print_time("%Y-%m-%dT%H:%M:%SZ", (int64_t)(START + row / 20 + below(5)));
    printf(",10.%u.%u.%u,GET,", (unsigned)(visitor & 255), (unsigned)(visitor >> 8 & 255),
           (unsigned)(visitor >> 16 & 255));
    printf("https://shop.example.com/catalogue/products/%s", PICK(areas));
    printf("/item-%u.html,%u", below(below(200000) + 1), row % 37 ? 200 : 404);
    printf(",%u", below(90000));
    printf(",%s\r\n", PICK(agents));
}

static void requests(uint64_t row)
{
    static const char *const agents[] = {"curl/8.5", "\"Mozilla, 5.0\"", "Wget/1.21"};

    printf("%" PRIu64 ",", row + 1);
    print_time("%Y-%m-%d %H:%M:%S", (int64_t)(START + row / 20));
    printf(",10.0.%u.%u,GET", (unsigned)(mix(row) & 255), below(256));
    printf(",/item/%u,%u", below(200000), row % 37 ? 200 : 404);
    printf(",%u", below(90000));
    printf(",%s", PICK(agents));
    printf(",%s,de,%u\n", row % 3 ? "" : "/home", below(900));
}

static void orders(uint64_t row)
{
    static const char *const customers[] = {"\"Bolt, Nut & Co\"", "Acme Tools",
                                            "\"The \"\"Best\"\" Shop\"", "Northwind"};
    static const char *const notes[] = {"", "\"leave at the door,\nring twice\"", "gift wrap",
                                        "\"fragile, this side up\"", "\"12\"\" pipe\""};

    printf("%" PRIu64 ",%s", 1000000 + row, PICK(customers));
    print_decimal(",", 0, 1 + below(20000), '.', 2);
    print_time(",%Y-%m-%d", START + (int64_t)below(700) * DAY);
    printf(",%s\n", PICK(notes));
}

static void people(uint64_t row)
{
    static const char *const states[] = {"Alabama",        "California", "Florida",      "Georgia",
                                         "Illinois",       "Michigan",   "New Jersey",   "New York",
                                         "North Carolina", "Ohio",       "Pennsylvania", "Texas"};

    printf("%" PRIu64 "\tperson-%08x\t%s", row, (unsigned)mix(row), PICK(states));
    print_time("\t%Y-%m-%d", ((int64_t)below(29000) - 14000) * DAY);
    printf("\t%u\n", below(200000));
}

/* A trade follows from its number alone, so two shuffles hold the same trades. */
static void print_trade(uint64_t number, unsigned extra)
{
    static const char *const currencies[] = {"EUR", "USD", "GBP", "JPY"};
    uint64_t bits = mix(~number);

    printf("T%016" PRIX64 ";", mix(number));
    print_time("%Y-%m-%d %H:%M:%S", (int64_t)(START + bits % DAY));
    printf(";ACC%06u;%s;%u.%02u;%u;%s\n", (unsigned)(bits >> 17 & 0x7ffff),
           currencies[bits >> 36 & 3], (unsigned)(bits >> 38 & 0x3fff), (unsigned)(bits % 100),
           (unsigned)(bits >> 52) + extra, bits & 64 ? "BUY" : "SELL");
}

static void trades(uint64_t row)
{
    print_trade(row, 0);
}

/* The trades in another order, with one in a hundred each removed, added and changed. */
static void trades_later(uint64_t row)
{
    uint64_t number = row * 2147483647 % rows;
    unsigned fate = below(100);

    print_trade(fate == 0 ? rows + row : number, fate == 1);
}

/* Twenty short columns. */
static void survey(uint64_t row)
{
    printf("%" PRIu64, row);
    for (int column = 2; column <= 20; column++)
        printf(column % 4 ? ",%u" : ",a%x", below(column % 3 ? 1000 : 100000));
    putchar('\n');
}

static void bytes(uint64_t row)
{
    printf("%c\n", (int)('a' + mix(row) % 26));
}

static const char position[] = "id,timestamp,lat,lon,speed\n";
static const char trade[] = "trade_id;booked;account;currency;price;quantity;side\n";

static const struct shape {
    const char *name, *header;
    void (*print_row)(uint64_t row);
} shapes[] = {
    {"events", position, events},
    {"ticks", "time,symbol,price,size\n", ticks},
    {"weblog", "time,ip,method,url,status,bytes,agent\r\n", weblog},
    {"stations", "station;temperature\n", stations},
    {"pages", "time,url,bytes\n", pages},
    {"orders", "order_id,customer,amount,day,note\n", orders},
    {"people", "id\tname\tSTATE\tBIRTHDAY\tincome\n", people},
    {"trades", trade, trades},
    {"trades-later", trade, trades_later},
    {"requests", "id,time,ip,method,path,status,bytes,agent,referrer,country,millis\n", requests},
    {"sorted", position, sorted},
    {"reversed", position, reversed},
    {"equal", position, equal},
    {"quoted", position, quoted},
    {"stray", position, stray},
    {"names", position, names},
    {"dates", position, dates},
    {"commas", "id;timestamp;amount;rate\n", commas},
    {"survey", "id,q2,q3,q4,q5,q6,q7,q8,q9,q10,q11,q12,q13,q14,q15,q16,q17,q18,q19,q20\n", survey},
    {"spellings", "plain,dollars,exponent,iso,am_pm,server,clock\n", spellings},
    {"slashes", position, slashes},
    {"wide", NULL, wide},
    {"long-keys", "path,number\n", long_keys},
    {"bytes", "k\n", bytes},
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 2 && i < sizeof shapes / sizeof shapes[0]; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        rows = strtoull(argv[2], NULL, 10);
        state = mix(argc > 3 ? strtoull(argv[3], NULL, 10) : 1);
        for (int column = 1; !shapes[i].header && column < 500; column++)
            printf("c%d,", column);
        fputs(shapes[i].header ? shapes[i].header : "key\n", stdout);
        for (uint64_t row = 0; row < rows; row++)
            shapes[i].print_row(row);
        return fclose(stdout) == 0 ? 0 : 2;
    }
    fputs("usage: generate SHAPE ROWS [SEED]\n", stderr);
    return 2;
}
