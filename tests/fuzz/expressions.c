/*
 * Takes the input for the expression of an --add. It must be refused with a caret under the fault,
 * or else evaluate and print on a few awkward rows.
 */
#include "csvcalc/calc.h"
#include "csvcalc/read.h"

#include <stdlib.h>

static const char *const names[] = {"n", "t", "s"};
static const char records[] =
    "1.50,2024-01-31T09:30:00Z,abc\n"
    "-9223372036854775808,0001-01-01,\"a,\"\"b\"\"\"\n"
    "99999999999999999999999999999999999999,9999-12-31 23:59:59.999999999-12:00,\xc3\xa9\xff\n"
    "1e-300,1700000000,\"4,000\"\n"
    "0,03/04/2024,inf\n"
    ",NA,\n";

struct trial {
    struct plan plan;
    struct settings settings;
    struct table table;
};

static void compile(void *context)
{
    struct trial *trial = context;

    plan_parse(&trial->plan);
    struct lookup lookup = plan_bind(&trial->plan, table_columns(&trial->table));
    if (lookup.status)
        die("no such column%s", lookup.shown);
    plan_check(&trial->plan, &trial->table);
}

static void evaluate_rows(struct trial *trial)
{
    struct batch batch = {
        .block = {.dialect = trial->table.header.dialect, .end = strlen(records)}};
    struct parser parser = {&trial->table.layout};
    const struct node *root = plan_steps(&trial->plan)->root;
    struct selection selection = {.count = 0};
    struct buffer out = {0};
    struct machine machine;

    buffer_add(&batch.data, text_of(records));
    batch_parse(&batch, &parser, 0, (struct batch_limits){SIZE_MAX, SIZE_MAX});
    if (batch.count != 6)
        abort();
    for (; selection.count < batch.count; selection.count++)
        selection.at[selection.count] = (row_index)selection.count;
    machine_start(&machine, &trial->plan.program, &trial->table, COUNT_OF(names));
    machine_begin_chunk(&machine, &batch, 0);
    run_steps(&trial->plan, &machine, &selection);
    for (size_t i = 0; i < selection.count; i++)
        print_result(&out, &machine, root, values_of(&machine, root)[selection.at[i]]);
    machine_end_chunk(&machine);
    machine_free(&machine);
    parser_free(&parser);
    batch_free(&batch);
    buffer_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *argument = format_string("x=%.*s", (int)size, (const char *)data);
    struct trial trial = {.table = {&trial.settings, .header.dialect = {',', true}}};
    struct header *header = &trial.table.header;
    struct held_report report = {0};

    trial.table.layout = (struct layout){.rules = {.decimal = '.', .missing = DEFAULT_MISSING},
                                         .width = COUNT_OF(names),
                                         .keep_going = true,
                                         .keep_fields = true};
    for (; header->columns < COUNT_OF(names); header->columns++) {
        buffer_add(&header->names, text_of(names[header->columns]));
        *BUFFER_PUSH(&header->name_ends, size_t) = header->names.size;
    }
    words_add(&trial.plan.program.lets, "v=12,5");
    words_add(&trial.plan.program.lets, "w=");
    *BUFFER_PUSH(&trial.plan.steps, struct step) = (struct step){{"--add", argument}};
    if (report_hold(&report, compile, &trial))
        evaluate_rows(&trial);
    else if (report.fault.data[report.fault.size - 1] != '^')
        abort();
    buffer_free(&report.fault);
    buffer_free(&trial.plan.program.lets.storage);
    plan_free(&trial.plan);
    header_free(header);
    free(argument);
    return 0;
}
