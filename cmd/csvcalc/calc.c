#include "csvcalc/calc.h"

#include "csvcalc/emptiness.h"
#include "csvcalc/read.h"
#include "csvcalc/read_column.h"

#include <stdlib.h>

/* One thread's state. */
struct calculator {
    const struct request *request;
    struct stretch *stretch;
    struct machine machine;
    uint64_t wanted; /* how many more rows --limit allows */
};

/* The rows after one whose fault ends the job go too. */
static void drop_refused(const struct machine *machine, struct selection *selection)
{
    size_t count = 0;

    for (size_t i = 0; i < selection->count; i++)
        if (!machine->refused[selection->at[i]] && selection->at[i] < machine->fatal_row)
            selection->at[count++] = selection->at[i];
    selection->count = count;
}

void run_steps(const struct plan *plan, struct machine *machine, struct selection *selection)
{
    for (size_t i = 0; i < plan_step_count(plan) && selection->count; i++) {
        const struct step *step = plan_steps(plan) + i;
        machine->expression = &step->source;
        if (step->name.data)
            evaluate(machine, step->root, rows_of(selection));
        else
            keep_true(machine, step->root, selection);
        if (machine->refusals)
            drop_refused(machine, selection);
    }
    machine->expression = NULL;
}

/* Returns the last row written if that reaches --limit, and else CHUNK_ROWS. */
static size_t write_wanted(struct calculator *calculator, struct rows rows)
{
    const struct target *target = &calculator->request->target;
    struct machine *machine = &calculator->machine;
    struct sink *out = calculator->stretch->out;

    while (rows.count) {
        struct rows some = {rows.at,
                            rows.count < calculator->wanted ? rows.count : calculator->wanted};
        size_t refusals = machine->refusals;
        target->format->write(target, machine, some, out);
        if (out->pending.size >= out->full)
            sink_spill(out);
        if (machine->fatal_row <= some.at[some.count - 1])
            break;
        calculator->wanted -= some.count - (machine->refusals - refusals);
        if (calculator->wanted == 0)
            return some.at[some.count - 1];
        rows = (struct rows){rows.at + some.count, rows.count - some.count};
    }
    return CHUNK_ROWS;
}

/* Returns false at --limit, and leaves the cursor on the last row written. */
static bool work_on_batch(struct calculator *calculator, struct cursor *cursor)
{
    struct machine *machine = &calculator->machine;
    struct batch *batch = stretch_batch(calculator->stretch);
    struct selection selection;
    bool failed = false;

    for (size_t first = 0; first < batch->count && !failed; first += CHUNK_ROWS) {
        selection.count = min_size(batch->count - first, CHUNK_ROWS);
        for (size_t row = 0; row < CHUNK_ROWS; row++)
            selection.at[row] = (row_index)row;
        machine_begin_chunk(machine, batch, first);
        run_steps(&calculator->request->plan, machine, &selection);
        size_t last = write_wanted(calculator, rows_of(&selection));
        failed = machine->fatal_row < CHUNK_ROWS;
        if (machine->table->layout.settler.note)
            tell_unread_clues(machine, min_size(batch->count - first, CHUNK_ROWS));
        machine_end_chunk(machine);
        if (last < CHUNK_ROWS) {
            cursor->row = batch_rows(batch) + first + last;
            return false;
        }
    }
    return true;
}

static void work(void *state)
{
    struct calculator *calculator = state;
    struct cursor *cursor = calculator->stretch->cursors;

    while (cursor_next_batch(cursor) && work_on_batch(calculator, cursor))
        continue;
}

static void *begin(void *context, struct stretch *stretch)
{
    const struct request *request = context;
    struct calculator *calculator = allocate(1, sizeof *calculator);

    *calculator = (struct calculator){request, stretch, .wanted = request->limit};
    machine_start(&calculator->machine, &request->plan.program, &request->table,
                  request->plan.input_width);
    return calculator;
}

static void end(void *state)
{
    machine_free(&((struct calculator *)state)->machine);
    free(state);
}

static bool extract(const void *context, struct parser *parser, const struct fields *fields,
                    void *extra)
{
    struct request *request = (struct request *)context;

    (void)parser, (void)extra;
    decide_na_words(&request->plan.program, &request->table, fields);
    return true;
}

void calculate(struct request *request)
{
    const struct format *format = request->target.format;
    /* Rows can be counted, or held back, only on one thread. The others then parse for it. */
    bool in_turn = request->limit != NO_LIMIT || format->end;

    request->table.layout.keep_fields = true;
    plan_check(&request->plan, &request->table);
    if (request->plan.program.tested.size) {
        request->table.layout.extract = extract;
        request->table.layout.context = request;
    }
    request->target = (struct target){format, &request->plan, &request->table};
    format->begin(&request->target, &request->out);
    request->pipeline = (struct pipeline){
        {&request->feed}, &request->out, {begin, work, end, .independent_rows = !in_turn}, request};
    if (request->limit)
        pipeline_run(&request->pipeline);
    if (format->end)
        format->end(&request->target, &request->out);
}
