// Counts a test's calls to the C allocator, and makes chosen ones fail. The linker's --wrap option sends malloc and its
// relatives here, both from the test and from the static library.
#ifndef BP_TESTS_ENGINE_ALLOCATOR_H
#define BP_TESTS_ENGINE_ALLOCATOR_H

// Returns the number of allocations that have been requested so far, whether or not they succeeded.
long allocator_requests(void);

// Returns the bytes allocated minus the bytes freed. Only differences are meaningful, because a block that the C
// library allocated for itself may be freed here too.
long allocator_bytes(void);

// Makes `count` requests in a row fail, starting when allocator_requests() is `first`.
void allocator_refuse(long first, long count);

#endif
