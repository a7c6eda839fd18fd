/* A cluster is SF_CLUSTER_SIZE neighbouring groups that run at the same time, and can write each
 * other's local memory. Only CUDA has them, from sm_90 on. */

/* Every lane calls these two once, in this order, before any lane writes to another group. The
 * second waits until all the groups have started, so the later it comes, the less it costs. */
FUNCTION void sf_announce_start(void) { asm volatile("barrier.cluster.arrive.relaxed;"); }

FUNCTION void sf_await_cluster(void) { asm volatile("barrier.cluster.wait;" ::: "memory"); }

/* The same address in the cluster's group `number`. */
FUNCTION void *sf_in_group(void *local, int number)
{
    void *there;
    asm("mapa.u64 %0, %1, %2;" : "=l"(there) : "l"(local), "r"(number));
    return there;
}

/* As sf_barrier(), for the whole cluster. */
FUNCTION void sf_cluster_barrier(void)
{
    asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
}
