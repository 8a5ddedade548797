#include "csvload/ship.h"

#include <stdlib.h>

bool deferred_constraints_hold(struct connection *connection)
{
    return !connection->backend->check_deferred || connection->backend->check_deferred(connection);
}

static bool count_writes(struct connection *connection, uint64_t *count)
{
    if (!sql_try(connection, "%s", connection->backend->count_writes))
        return false;
    *count = strtoull(connection->cells.data, NULL, 10);
    return true;
}

/*
 * Sends rows, and fails unless all were stored: a trigger or an ON CONFLICT clause may drop some
 * without a word. If the table itself took none, its triggers may have stored them elsewhere, which
 * shows in the count of all writes. That count is taken only once there is cause to.
 */
static bool send_all(struct shipper *shipper, const struct shipment *shipment)
{
    struct connection *connection = shipper->connection;
    uint64_t sent = (uint64_t)(shipment->end - shipment->first), before = 0, after = 0;

    if ((shipper->has_seen_diversion && !count_writes(connection, &before)) ||
        !connection->backend->send(connection, shipment))
        return false;
    if (connection->changed >= sent)
        return true;
    if (connection->changed == 0 && connection->backend->count_writes) {
        if (!shipper->has_seen_diversion) {
            shipper->has_seen_diversion = true;
            return sql_try(connection, "ROLLBACK TO SAVEPOINT shipment") &&
                   send_all(shipper, shipment);
        }
        if (!count_writes(connection, &after))
            return false;
        if (after - before >= sent)
            return true;
    }
    connection_fail(connection, "it would not be stored, as a duplicate or by a rule of the table");
    connection->row_at_fault = true;
    return false;
}

/* Sends rows, and undoes just those if the database refuses any. */
static enum outcome send_or_undo(struct shipper *shipper, const struct shipment *shipment)
{
    struct connection *connection = shipper->connection;

    if (!sql_try(connection, "SAVEPOINT shipment"))
        return RETRY;
    if (send_all(shipper, shipment) &&
        (!shipper->checks_at_once || deferred_constraints_hold(connection)))
        return sql_try(connection, "RELEASE SAVEPOINT shipment") ? LOADED : RETRY;
    return sql_quietly(connection, "ROLLBACK TO SAVEPOINT shipment") &&
                   sql_quietly(connection, "RELEASE SAVEPOINT shipment")
               ? REJECTED
               : RETRY;
}

/* Takes a shipment of one row, which has just failed. */
static enum outcome refuse_row(struct shipper *shipper, struct shipment shipment)
{
    struct connection *connection = shipper->connection;

    shipment.end = shipment.first;
    if (!connection->row_at_fault ||
        send_or_undo(shipper, &shipment) != LOADED) /* it fails with no row at all */
        return RETRY;
    struct place place = place_in(shipment.batch, shipment.first->start);
    if (!shipper->sets_aside) {
        warn("%s: the database refuses this record: %s", WHERE(place), connection->error.data);
        return REJECTED;
    }
    refusals_add(&shipper->refusals, place, connection->error.data,
                 row_record(shipment.batch, shipment.first));
    return LOADED;
}

/* Databases do not say reliably which row they refused, so it is found by halving. */
enum outcome ship(struct shipper *shipper, struct shipment shipment)
{
    enum outcome outcome = send_or_undo(shipper, &shipment);
    struct shipment half = shipment;

    if (outcome != REJECTED)
        return outcome;
    half.end = half.first + (half.end - half.first) / 2;
    if (half.end == half.first)
        return refuse_row(shipper, shipment);
    shipment.first = half.end;
    outcome = ship(shipper, half);
    return outcome == LOADED ? ship(shipper, shipment) : outcome;
}
