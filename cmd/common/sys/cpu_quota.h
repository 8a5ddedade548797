/* The limit that Linux's control groups put on processor time, as docker --cpus sets it. */
#ifndef SYS_CPU_QUOTA_H
#define SYS_CPU_QUOTA_H

#include <stddef.h>

/* In processors, rounded up. SIZE_MAX if there is none, as on other systems. */
size_t cpu_quota(void);

#endif
