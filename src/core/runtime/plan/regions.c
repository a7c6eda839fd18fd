#include "core/runtime/plan/regions.h"

#include "core/base/numbers.h"
#include "core/problem/types.h"
#include "core/runtime/plan/transfer.h"

static bool is_scattered(const sf_operand *operand)
{
    return sf_is_written(operand->role) && sf_has_gaps(&operand->layout);
}

static void list_arrays(sf_regions *regions, const sf_problem *problem, const sf_place *places)
{
    sf_host_array *arrays = regions->arrays;
    regions->array_count = 0;
    for (int i = 0; i < problem->array_count; i++) {
        const sf_operand *operand = &problem->operands[i];
        if (!sf_is_on_host(operand, &places[i]))
            continue;
        const uintptr_t origin = (uintptr_t)sf_host_address(&places[i]);
        const sf_host_array next = {.begin = origin + (uintptr_t)operand->layout.begin,
                                    .end = origin + (uintptr_t)operand->layout.end,
                                    .operand = i};
        int at = regions->array_count++;
        for (; at > 0 && arrays[at - 1].begin > next.begin; at--)
            arrays[at] = arrays[at - 1];
        arrays[at] = next;
    }
}

void sf_regions_find(sf_regions *regions, const sf_problem *problem, const sf_place *places)
{
    list_arrays(regions, problem, places);
    regions->count = 0;
    sf_region *region = NULL;
    for (int i = 0; i < regions->array_count; i++) {
        sf_host_array *array = &regions->arrays[i];
        if (!region || array->begin >= region->end) {
            region = &regions->list[regions->count++];
            *region = (sf_region){.begin = array->begin, .lendable = true};
        }
        array->region = regions->count - 1;
        region->end = array->end > region->end ? array->end : region->end;

        const sf_operand *operand = &problem->operands[array->operand];
        const uintptr_t alignment = (uintptr_t)sf_type_alignment(operand->layout.type);
        region->written |= sf_is_written(operand->role);
        if (is_scattered(operand) || (array->begin - region->begin) % alignment != 0)
            region->lendable = false;
    }
}

sf_demand sf_staging_demand(const sf_problem *problem, const sf_place *places)
{
    sf_regions regions;
    sf_regions_find(&regions, problem, places);
    sf_demand demand = {0};
    for (int i = 0; i < regions.count; i++) {
        const int64_t size = sf_copy_size(&regions.list[i]);
        demand.total += sf_min(size, INT64_MAX - demand.total);
        demand.largest = sf_max(demand.largest, size);
    }
    for (int i = 0; i < regions.array_count; i++) {
        const sf_host_array *array = &regions.arrays[i];
        if (is_scattered(&problem->operands[array->operand]))
            demand.scattered +=
                sf_min((int64_t)(array->end - array->begin), INT64_MAX - demand.scattered);
    }
    return demand;
}
