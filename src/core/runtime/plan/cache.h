/* The plans of a context's one-call functions. A call takes its plan out while it runs, so
 * concurrent calls never share scratch or an error record. Thread-safe. */
#ifndef SF_PLAN_CACHE_H
#define SF_PLAN_CACHE_H

#include "core/base/text.h"

typedef struct sf_plan_cache sf_plan_cache;

/* Beyond either bound, the least recently used plans go. */
enum {
    SF_IDLE_PLAN_LIMIT = 64,
    SF_IDLE_PLAN_BYTES = 512 << 20 /* Of scratch and staging memory. */
};

samefold_status sf_plan_cache_create(sf_plan_cache **cache);
/* Destroys the idle plans. */
void sf_plan_cache_clear(sf_plan_cache *cache);
/* Accepts NULL. */
void sf_plan_cache_destroy(sf_plan_cache *cache);

/* Removes and returns an idle plan that was put under `key`, or NULL. */
samefold_plan *sf_plan_cache_take(sf_plan_cache *cache, const sf_text *key);
/* Takes over a plan whose runs have finished, and the key, which it leaves empty. */
void sf_plan_cache_put(sf_plan_cache *cache, sf_text *key, samefold_plan *plan);

#endif
