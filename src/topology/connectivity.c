#include "topology/connectivity.h"

#include "core/error.h"
#include "core/text.h"
#include "topology/topology.h"

#include <inttypes.h>
#include <stdlib.h>

enum { PARTS_NAMED = 4, ROUTERS_NAMED = 4 };

bool topology_is_two_way(const weft_topology *topology)
{
    if (!topology->descriptor->input)
        return true;
    for (uint32_t router = 0; router < topology->routers; router++) {
        for (uint32_t port = 0; port < topology->radix; port++) {
            weft_link out = topology_output(topology, router, port);
            weft_link in = topology_input(topology, router, port);
            if (out.kind != in.kind || (out.kind != WEFT_NO_LINK && out.peer != in.peer) ||
                (link_joins_routers(out) && out.port != in.port))
                return false;
        }
    }
    return true;
}

/* Lists the routers that can be reached from members[0], and returns how many there are. */
static uint32_t explore(const weft_topology *topology, uint32_t *members, bool *seen,
                        bool *has_endpoints)
{
    uint32_t count = 1;
    seen[members[0]] = true;
    for (uint32_t next = 0; next < count; next++) {
        for (uint32_t port = 0; port < topology->radix; port++) {
            weft_link link = topology_output(topology, members[next], port);
            *has_endpoints |= link.kind == WEFT_ENDPOINT_LINK;
            if (link_joins_routers(link) && !seen[link.peer]) {
                seen[link.peer] = true;
                members[count++] = link.peer;
            }
        }
    }
    return count;
}

static void add_part(const weft_topology *topology, const uint32_t *members, uint32_t count,
                     Parts *parts)
{
    char *text = parts->text, name[ROUTER_NAME_SIZE];
    if (++parts->count == PARTS_NAMED + 1)
        text_append(text, sizeof parts->text, "; and more");
    if (parts->count > PARTS_NAMED)
        return;
    text_append(text, sizeof parts->text, "%s%s", *text ? "; " : "",
                count > 1 ? "routers" : "router");
    for (uint32_t i = 0; i < count && i < ROUTERS_NAMED; i++)
        text_append(text, sizeof parts->text, "%s %s", i ? "," : "",
                    topology_router_name(topology, members[i], name));
    if (count > ROUTERS_NAMED)
        text_append(text, sizeof parts->text, " and %" PRIu32 " more", count - ROUTERS_NAMED);
}

weft_status topology_find_parts(const weft_topology *topology, bool with_endpoints, Parts *parts,
                                weft_error *error)
{
    *parts = (Parts){0};
    uint32_t *members = calloc(topology->routers, sizeof *members);
    bool *seen = calloc(topology->routers, sizeof *seen);
    weft_status status = members && seen ? WEFT_OK : NO_MEMORY(error);
    for (uint32_t router = 0; status == WEFT_OK && router < topology->routers; router++) {
        if (seen[router])
            continue;
        bool has_endpoints = false;
        members[0] = router;
        uint32_t count = explore(topology, members, seen, &has_endpoints);
        if (has_endpoints || !with_endpoints)
            add_part(topology, members, count, parts);
    }
    free(members);
    free(seen);
    return status;
}
