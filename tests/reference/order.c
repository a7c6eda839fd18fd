/* The order in which a list's elements are combined. */
#include <stdlib.h>

#include "reference/exact.h"
#include "reference/operators.h"
#include "reference/ranks.h"

void *ref_allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

/* Combines neighbours in place and returns how many nodes are left. An odd last one moves up. */
static int64_t next_level(const ref_operator *how, ref_state *nodes, int64_t count)
{
    for (int64_t i = 0; i < count; i += 2)
        nodes[i / 2] = i + 1 < count ? ref_combine(how, nodes[i], nodes[i + 1]) : nodes[i];
    return (count + 1) / 2;
}

static ref_state root_of_list(const ref_operator *how, const ref_element *list, int64_t count)
{
    ref_state *nodes = ref_allocate(count, sizeof *nodes);
    for (int64_t i = 0; i < count; i++)
        nodes[i] = ref_lift(how, &list[i]);
    while (count > 1)
        count = next_level(how, nodes, count);
    const ref_state root = nodes[0];
    free(nodes);
    return root;
}

ref_value ref_fold(const ref_operator *how, const ref_element *list, int64_t count)
{
    return ref_is_exact(how) ? ref_exact(how, list, count, NULL)
                             : ref_finish(how, root_of_list(how, list, count));
}

void ref_prefixes(const ref_operator *how, const ref_element *list, int64_t count,
                  ref_value *prefixes)
{
    /* With n elements seen, subtree[k] is the last complete one of 2^k elements, and those for
     * the bits that are set in n cover the prefix. */
    ref_state subtree[63] = {0};
    const int64_t own = how->flags & SAMEFOLD_EXCLUSIVE ? 0 : 1;
    for (int64_t i = 0; i < count; i++) {
        const int64_t seen = i + own;
        if (seen > 0) {
            ref_state node = ref_lift(how, &list[seen - 1]);
            int level = 0;
            for (; !(seen >> level & 1); level++)
                node = ref_combine(how, subtree[level], node);
            subtree[level] = node;
        }
        ref_state prefix = {0};
        for (int level = 62; level >= 0; level--) {
            if (seen >> level & 1)
                prefix = ref_combine(how, prefix, subtree[level]);
        }
        prefixes[i] = ref_finish(how, prefix);
    }
}

void ref_store(const ref_operator *how, const samefold_array *output, int64_t flat,
               const ref_element *list, int64_t count)
{
    if (ref_is_ranked(how->op)) {
        ref_store_picks(how, output, flat, list, count);
        return;
    }
    if (ref_is_exact(how)) {
        const ref_value old = ref_get(output, flat);
        ref_set(output, flat,
                ref_exact(how, list, count, how->flags & SAMEFOLD_ACCUMULATE ? &old : NULL));
        return;
    }
    const ref_state root = root_of_list(how, list, count);
    ref_value result = ref_finish(how, root);
    if (how->flags & SAMEFOLD_ACCUMULATE) {
        const samefold_op op = how->op == SAMEFOLD_COUNT ? SAMEFOLD_SUM : how->op;
        const ref_operator merge = {
            .op = op,
            .input = result.type,
            .output = op == SAMEFOLD_LOGSUMEXP ? how->output : result.type,
            .flags = op == SAMEFOLD_MIN || op == SAMEFOLD_MAX ? how->flags & SAMEFOLD_SKIP_NAN : 0};
        const ref_element pair[] = {{.value = ref_get(output, flat)}, {.value = result}};
        /* A product is combined before its exponent is brought into range. */
        const bool is_product = op == SAMEFOLD_PROD && root.count > 0;
        result = ref_finish(&merge, ref_combine(&merge, ref_lift(&merge, &pair[0]),
                                                is_product ? root : ref_lift(&merge, &pair[1])));
    }
    ref_set(output, flat, result);
}
