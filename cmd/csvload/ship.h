/* Sending rows within a piece's transaction, and finding those that the database refuses. */
#ifndef CSVLOAD_SHIP_H
#define CSVLOAD_SHIP_H

#include "csvload/database.h"
#include "csvload/refusals.h"

/* RETRY is for a failure that no row accounts for, such as a deadlock. */
enum outcome { LOADED, SKIPPED, REJECTED, RETRY };

struct shipper {
    struct connection *connection;
    bool sets_aside;          /* refused records go to refusals; else the first fails the piece */
    bool checks_at_once;      /* deferred constraints are checked after each shipment */
    bool has_seen_diversion;  /* triggers have stored the rows of a shipment elsewhere */
    struct refusals refusals; /* of this piece */
};

enum outcome ship(struct shipper *shipper, struct shipment shipment);

/* Whether the constraints that wait for COMMIT hold now. */
bool deferred_constraints_hold(struct connection *connection);

#endif
