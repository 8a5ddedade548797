#include "csvcalc/machine.h"

#include "csvcalc/functions.h"

#include <stdlib.h>

void machine_start(struct machine *machine, const struct program *program,
                   const struct table *table, size_t columns)
{
    *machine = (struct machine){program, table};
    machine->vectors = allocate(program_size(program) + 1, sizeof(struct vector *));
    machine->columns = allocate(columns, sizeof *machine->columns);
}

void machine_free(struct machine *machine)
{
    for (size_t number = 0; number < program_size(machine->program); number++) {
        if (machine->vectors[number])
            free(machine->vectors[number]->memo);
        free(machine->vectors[number]);
    }
    free(machine->vectors);
    arena_free(&machine->arena);
    buffer_free(&machine->scratch);
    free(machine->columns);
    splitter_free(&machine->splitter);
    matcher_free(machine->matcher);
}

void machine_begin_chunk(struct machine *machine, struct batch *batch, size_t first)
{
    machine->batch = batch;
    machine->first = first;
    machine->chunk++;
    machine->fatal_row = CHUNK_ROWS;
    machine->findings_seen = BUFFER_COUNT(&batch->findings, struct finding);
}

/*
 * A chunk's rows are not read in order, so a clue counts as known only afterwards. The first row
 * that has it is then sure to have noted it.
 */
void machine_end_chunk(struct machine *machine)
{
    const struct buffer *findings = &machine->batch->findings;

    for (size_t i = machine->findings_seen; i < BUFFER_COUNT(findings, struct finding); i++) {
        const struct finding *finding = BUFFER_ITEMS(findings, struct finding) + i;
        if (!finding->fault)
            machine->columns[finding->column].clues |= finding->clues;
    }
    if (machine->refusals)
        memset(machine->refused, 0, sizeof machine->refused);
    machine->refusals = 0;
    arena_clear(&machine->arena);
}

static struct vector *new_vector(const struct node *node)
{
    struct vector *vector = allocate(1, sizeof *vector);

    for (size_t row = 0; is_constant(node) && row < CHUNK_ROWS; row++)
        vector->values[row] = node->constant;
    return vector;
}

/* For a function that is written for one row. An empty argument makes its result empty. */
static void apply_to_each(struct machine *machine, const struct node *node, struct rows rows,
                          struct value *out)
{
    const struct value nothing = node->type == TYPE_TEXT ? empty_text() : empty_value();
    bool has_empty[CHUNK_ROWS] = {0};

    for (size_t i = 0; i < node->count; i++) {
        const struct value *values = evaluate(machine, node->arguments[i], rows);
        if (!is_constant(node->arguments[i]) || values->kind == VALUE_EMPTY)
            for (size_t j = 0; j < rows.count; j++)
                has_empty[rows.at[j]] |= values[rows.at[j]].kind == VALUE_EMPTY;
    }
    for (size_t i = 0; i < rows.count; i++) {
        const struct call call = {machine, node, rows.at[i]};
        out[call.row] = has_empty[call.row] ? nothing : node->function->apply(&call);
    }
}

static void pick_unknown(struct vector *vector, uint64_t chunk, struct rows rows,
                         struct selection *unknown)
{
    size_t count = 0;

    if (vector->chunk != chunk)
        memset(vector->known, 0, sizeof vector->known);
    vector->chunk = chunk;
    for (size_t i = 0; i < rows.count; i++) {
        unknown->at[count] = rows.at[i];
        count += !vector->known[rows.at[i]];
        vector->known[rows.at[i]] = true;
    }
    unknown->count = count;
}

const struct value *evaluate(struct machine *machine, const struct node *node, struct rows rows)
{
    struct vector *vector = machine->vectors[node->number];
    struct selection unknown;

    if (UNLIKELY(!vector))
        vector = machine->vectors[node->number] = new_vector(node);
    if (is_constant(node))
        return vector->values;
    if (node->users > 1) {
        pick_unknown(vector, machine->chunk, rows, &unknown);
        rows = rows_of(&unknown);
    }
    if (rows.count)
        (node->function->run ? node->function->run : apply_to_each)(machine, node, rows,
                                                                    vector->values);
    return vector->values;
}

void keep_true(struct machine *machine, const struct node *test, struct selection *selection)
{
    /* Unlike the value of "and", this need not tell false from unknown. */
    if (test->function->run == run_and && test->users == 1) {
        for (size_t i = 0; i < test->count; i++)
            keep_true(machine, test->arguments[i], selection);
        return;
    }
    const struct rows rows = rows_of(selection);
    const struct value *values = evaluate(machine, test, rows);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        row_index row = selection->at[count] = rows.at[i];
        count += values[row].truth == TRUTH_TRUE;
    }
    selection->count = count;
}

struct value scratch_value(struct machine *machine)
{
    struct text text = buffer_text(&machine->scratch);
    char *copy = arena_take(&machine->arena, text.size);

    copy_padded(copy, text);
    machine->scratch.size = 0;
    return text_value((struct text){copy, text.size});
}

struct value refuse_row(struct machine *machine, row_index row, size_t column, enum fault fault,
                        const char *reason, const char *remedy)
{
    const struct expression *expression = machine->expression;
    struct buffer whole = {0};

    if (machine->refused[row])
        return empty_value();
    machine->refused[row] = true;
    machine->refusals++;
    if (is_doubt(fault) || !machine->table->layout.keep_going)
        machine->fatal_row = min_size(machine->fatal_row, row);
    buffer_format(&whole, "%s", reason);
    if (expression)
        buffer_format(&whole, ", in %s %s", expression->option,
                      QUOTED(text_of(expression->argument)));
    batch_refuse(machine->batch, machine->first + row, column == NO_COLUMN ? 0 : column, fault,
                 buffer_string(&whole), remedy);
    buffer_free(&whole);
    return empty_value();
}

struct value refuse_call(const struct call *call, const char *reason, const char *remedy)
{
    refuse_row(call->machine, call->row, NO_COLUMN, FAULT_OUT_OF_RANGE, reason, remedy);
    return call->node->type == TYPE_TEXT ? empty_text() : empty_value();
}
