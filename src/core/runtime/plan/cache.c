#include "core/runtime/plan/cache.h"

#include <stdlib.h>
#include <string.h>

#include "core/runtime/plan/plan.h"

typedef struct entry {
    sf_text key;
    samefold_plan *plan;
    int64_t bytes;
} entry;

struct sf_plan_cache {
    pthread_mutex_t mutex;
    int count;
    int64_t bytes;
    entry entries[SF_IDLE_PLAN_LIMIT]; /* The most recently used last. */
};

samefold_status sf_plan_cache_create(sf_plan_cache **cache)
{
    sf_plan_cache *made = calloc(1, sizeof *made);
    if (!made || pthread_mutex_init(&made->mutex, NULL) != 0) {
        free(made);
        return SF_OUT_OF_HOST_MEMORY();
    }
    *cache = made;
    return SAMEFOLD_OK;
}

static entry remove_entry(sf_plan_cache *cache, int position)
{
    const entry removed = cache->entries[position];
    cache->count--;
    cache->bytes -= removed.bytes;
    memmove(&cache->entries[position], &cache->entries[position + 1],
            (size_t)(cache->count - position) * sizeof(entry));
    return removed;
}

/* Freeing device memory can wait for the device, so this is called without the mutex. */
static void destroy_entries(entry *entries, int count)
{
    for (int i = 0; i < count; i++) {
        sf_text_free(&entries[i].key);
        samefold_plan_destroy(entries[i].plan);
    }
}

void sf_plan_cache_clear(sf_plan_cache *cache)
{
    entry evicted[SF_IDLE_PLAN_LIMIT];
    int count = 0;
    pthread_mutex_lock(&cache->mutex);
    while (cache->count > 0)
        evicted[count++] = remove_entry(cache, cache->count - 1);
    pthread_mutex_unlock(&cache->mutex);
    destroy_entries(evicted, count);
}

void sf_plan_cache_destroy(sf_plan_cache *cache)
{
    if (!cache)
        return;
    sf_plan_cache_clear(cache);
    pthread_mutex_destroy(&cache->mutex);
    free(cache);
}

samefold_plan *sf_plan_cache_take(sf_plan_cache *cache, const sf_text *key)
{
    entry found = {0};
    pthread_mutex_lock(&cache->mutex);
    for (int i = cache->count - 1; i >= 0 && !found.plan; i--) {
        if (sf_text_equal(&cache->entries[i].key, key))
            found = remove_entry(cache, i);
    }
    pthread_mutex_unlock(&cache->mutex);
    sf_text_free(&found.key);
    return found.plan;
}

void sf_plan_cache_put(sf_plan_cache *cache, sf_text *key, samefold_plan *plan)
{
    entry added = {*key, plan, sf_plan_footprint(plan)};
    *key = (sf_text){0};
    if (added.bytes > SF_IDLE_PLAN_BYTES) {
        destroy_entries(&added, 1);
        return;
    }

    entry evicted[SF_IDLE_PLAN_LIMIT];
    int count = 0;
    pthread_mutex_lock(&cache->mutex);
    while (cache->count == SF_IDLE_PLAN_LIMIT || cache->bytes + added.bytes > SF_IDLE_PLAN_BYTES)
        evicted[count++] = remove_entry(cache, 0);
    cache->entries[cache->count++] = added;
    cache->bytes += added.bytes;
    pthread_mutex_unlock(&cache->mutex);
    destroy_entries(evicted, count);
}
