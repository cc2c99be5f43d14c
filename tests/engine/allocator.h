// Stands between the engine and the C allocator, through the linker's --wrap, to count calls and to make them fail.
#ifndef BP_TESTS_ENGINE_ALLOCATOR_H
#define BP_TESTS_ENGINE_ALLOCATOR_H

// Requests so far, granted or not.
long allocator_requests(void);

// Bytes granted, less bytes freed. Only differences mean anything: the C library's own blocks may be freed here too.
long allocator_bytes(void);

// Refuses `count` requests, starting when allocator_requests() is `first`.
void allocator_refuse(long first, long count);

#endif
