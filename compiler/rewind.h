/* Puts a process's memory back as it was, at the cost of the pages that changed.
 *
 * Tracked memory is write-protected. The first write to a page saves a copy and unprotects it for
 * good, so that later compiles of much the same program take no page fault at all.
 */
enum { MOST_REGIONS = 256, SAVED_BYTES = 96 << 20, ARENA_BYTES = 96 << 20, HEAP_SLACK = 24 << 20 };

static struct { char *start, *end; } regions[MOST_REGIONS];
/* Memory that is copied whole, because it cannot be protected: the stack and thread-locals. */
static struct { char *start, *copy; size_t size; } blocks[MOST_REGIONS];
static char *dirty[SAVED_BYTES / 4096], *saved, *arena, *heap_end;
static size_t page, region_count, block_count, dirty_count, arena_used, arena_mark;
/* Set when something happened that copying memory back would not undo. */
static volatile int spoiled;
static int tracking;

static void *map(void *at, size_t size, int access, int flags, int fd, off_t offset) {
    return (void *)syscall(SYS_mmap, at, size, access, flags, fd, offset);
}

static char *reserve(size_t size) {
    char *start = map(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) _exit(DECLINED);
    return start;
}

static char *page_of(const void *address) { return (char *)((uintptr_t)address & -page); }

static void add_region(char *start, size_t size) {
    if (region_count == MOST_REGIONS) _exit(DECLINED);
    regions[region_count].start = page_of(start);
    regions[region_count++].end = page_of(start + size + page - 1);
}

static void add_block(char *start, size_t size) {
    if (block_count == MOST_REGIONS) _exit(DECLINED);
    blocks[block_count].start = start;
    blocks[block_count].copy = memcpy(reserve(size), start, size);
    blocks[block_count++].size = size;
}

static void protect_all(int access) {
    for (size_t i = 0; i < region_count; i++)
        mprotect(regions[i].start, regions[i].end - regions[i].start, access);
}

static void spoil(void) {
    if (!tracking || spoiled) return;
    spoiled = 1;
    protect_all(PROT_READ | PROT_WRITE);
}

static void on_fault(int signal_number, siginfo_t *fault, void *context) {
    char *start = page_of(fault->si_addr);
    int tracked = 0;
    for (size_t i = 0; i < region_count; i++)
        tracked |= regions[i].start <= start && start < regions[i].end;
    if (!tracked || spoiled) _exit(DECLINED);
    if (dirty_count == SAVED_BYTES / page || mprotect(start, page, PROT_READ | PROT_WRITE)) {
        spoil();
        return;
    }
    memcpy(saved + dirty_count * page, start, page);
    dirty[dirty_count++] = start;
}

/* The garbage collector's pages come from one tracked arena and are never given back. */
void *mmap(void *at, size_t size, int access, int flags, int fd, off_t offset) {
    char *start;
    if (!at && flags & MAP_ANONYMOUS && size <= ARENA_BYTES - arena_used) {
        start = arena + arena_used;
        arena_used += (size + page - 1) & -page;
        return start;
    }
    spoil();
    start = map(at, size, access, flags, fd, offset);
    if (start != MAP_FAILED && access & PROT_WRITE && !tracking) add_region(start, size);
    return start;
}

static int in_arena(char *start) { return arena <= start && start < arena + ARENA_BYTES; }

int munmap(void *start, size_t size) {
    return in_arena(start) ? 0 : (spoil(), syscall(SYS_munmap, start, size));
}

int madvise(void *start, size_t size, int advice) { return 0; }

__attribute__((constructor)) static void keep_memory_in_known_places(void) {
    page = sysconf(_SC_PAGESIZE);
    arena = reserve(ARENA_BYTES);
    saved = reserve(SAVED_BYTES);
    add_region(arena, ARENA_BYTES);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

static int add_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        char *start = (char *)(object->dlpi_addr + segment->p_vaddr);
        int ours = start <= (char *)&page && (char *)&page < start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W && !ours)
            add_region(start, segment->p_memsz);
        if (segment->p_type == PT_TLS && object->dlpi_tls_data)
            add_block(object->dlpi_tls_data, segment->p_memsz);
    }
    return 0;
}

/* Once, before forking. The heap is grown now, because a heap that moves cannot be rewound. */
static void find_memory(char *stack_start) {
    extern void *__libc_stack_end;
    void *volatile slack = malloc(HEAP_SLACK);
    size_t heap_size;
    free(slack);
    heap_size = mallinfo().arena;
    heap_end = sbrk(0);
    add_region(heap_end - heap_size, heap_size);
    add_block(stack_start, (char *)__libc_stack_end - stack_start);
    dl_iterate_phdr(add_globals, NULL);
    arena_mark = arena_used;
}

static void track_memory(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    tracking = 1;
    protect_all(PROT_READ);
}

static int rewind_memory(void) {
    if (spoiled || sbrk(0) != heap_end) return 0;
    for (size_t i = 0; i < dirty_count; i++) memcpy(dirty[i], saved + i * page, page);
    for (size_t i = 0; i < block_count; i++) memcpy(blocks[i].start, blocks[i].copy, blocks[i].size);
    arena_used = arena_mark;
    return 1;
}
