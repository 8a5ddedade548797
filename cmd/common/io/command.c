/*
 * A command writes whatever amounts it likes. Its output goes through a pipe and a thread of ours,
 * which passes on whole records, so that other commands and processes cannot write into them.
 */
#include "io/command.h"

#include "sys/child.h"
#include "sys/progress.h"
#include "sys/report.h"

#include <unistd.h>

#define READ_SIZE (64 * KIB)
#define LONGEST_HELD (4 * MIB) /* of an unfinished record; the output need not be CSV */

/* The end of the last line that leaves no quote open, or 0. */
static size_t whole_records(struct text text)
{
    bool inside = false;

    for (size_t at = 0; at < text.size; at++)
        inside ^= text.data[at] == '"';
    while (text.size && (inside || text.data[text.size - 1] != '\n'))
        inside ^= text.data[--text.size] == '"';
    return text.size;
}

/* Writes the whole records of what has been printed, and keeps the rest unless this is the last. */
static void pass_on(struct command *command, struct text text, bool last)
{
    struct buffer *held = &command->unfinished;

    buffer_add(held, text);
    size_t size = last ? 0 : whole_records(buffer_text(held));
    if (!size && (last || held->size > LONGEST_HELD))
        size = held->size;
    if (!size)
        return;
    sink_write(command->out, (struct text){held->data, size});
    sink_flush(command->out);
    memmove(held->data, held->data + size, held->size -= size);
}

/* Waits for the command's turn, and writes what it printed before then. */
static void pass_on_waiting(struct command *command)
{
    struct spool_reader reader = {.spool = command->waiting};
    struct text text;

    if (!command->turns)
        return;
    turn_wait(command->turns, command->turn);
    while (spool_read_text(&reader, &text))
        pass_on(command, text, false);
    spool_clear(command->waiting);
    buffer_free(&reader.window);
}

static void *relay(void *context)
{
    struct command *command = context;
    char bytes[READ_SIZE + PADDING];

    for (ssize_t got; (got = read(command->printed, bytes, READ_SIZE)) != 0;) {
        if (got < 0)
            die_errno("cannot read what --exec prints");
        if (command->turns && command->turns->current != command->turn) {
            spool_add_text(command->waiting, (struct text){bytes, (size_t)got});
        } else {
            pass_on_waiting(command);
            pass_on(command, (struct text){bytes, (size_t)got}, false);
        }
    }
    pass_on_waiting(command);
    pass_on(command, text_of(""), true);
    buffer_free(&command->unfinished);
    close(command->printed);
    return NULL;
}

void command_start(struct command *command)
{
    const char *words[] = {"/bin/sh", "-c", command->line, NULL};
    bool has_terminal = command->out->terminal && !command->turns; /* as a pager needs it */
    int input[2], output[2] = {-1, command->out->fd};

    progress_stop();
    make_pipe(input);
    if (!has_terminal)
        make_pipe(output);
    command->child = child_start(
        (struct launch){&(struct words){words, 3, {0}}, command->variables, input[0], output[1]});
    close(input[0]);
    command->input = sink_on_fd(input[1], "the pipe to --exec");
    command->input.reader_may_leave = true;
    command->printed = output[0];
    if (!has_terminal) {
        close(output[1]);
        command->relay = thread_start(relay, command);
    }
}

int command_finish(struct command *command)
{
    sink_close(&command->input);
    int status = child_wait(command->child);
    if (command->printed >= 0)
        pthread_join(command->relay, NULL);
    return status;
}
