/* Puts a process's memory back as it was at a checkpoint, at the cost of the pages that changed.
 *
 * Tracked memory is write-protected. The first write to a page saves a copy and leaves the page
 * writable, so that later compiles of much the same program take no page fault at all. Checkpoints
 * form a chain, and each stores only the pages that differ from the one before it.
 */
enum { MOST_REGIONS = 256, ARENA_BYTES = 640 << 20, HEAP_SLACK = 256 << 20, STORE_BYTES = 640 << 20 };
/* Protecting memory again costs this many comparisons for each page that a compile changes. */
enum { FAULT_COST = 400 };
enum { SMALL_PRELUDE = 8 << 20 };

struct version { int checkpoint; char *bytes; struct version *older; };
struct page { char *start; struct version *newest; struct page *next; int is_writable; };

static struct { char *start, *end; struct page *pages; } regions[MOST_REGIONS];
static struct page *touched_pages;
static struct version *spare_versions;
static char *arena, *store, *heap_end;
static size_t page_size, region_count, arena_used, store_used, idle_comparisons, usual_changes = 100;
static int tracking, current_checkpoint;
/* Set when something happened that copying memory back would not undo. */
static volatile int spoiled;

static void *map(void *at, size_t size, int access, int flags, int fd, off_t offset) {
    return (void *)syscall(SYS_mmap, at, size, access, flags, fd, offset);
}

static void *reserve(size_t size) {
    void *start = map(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) _exit(DECLINED);
    return start;
}

/* Memory that rewinding leaves alone. */
static void *keep(const void *bytes, size_t size) {
    char *copy = store + store_used;
    if ((store_used += (size + 63) & -64) > STORE_BYTES) _exit(DECLINED);
    return memcpy(copy, bytes, size);
}

static char *page_of(const void *address) { return (char *)((uintptr_t)address & -page_size); }

static void add_region(char *start, size_t size) {
    if (region_count == MOST_REGIONS) _exit(DECLINED);
    regions[region_count].start = page_of(start);
    regions[region_count].end = page_of(start + size + page_size - 1);
    regions[region_count++].pages = reserve((size / page_size + 2) * sizeof(struct page));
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

static void add_version(struct page *page, int checkpoint) {
    struct version version = {checkpoint, NULL, page->newest}, *spare = spare_versions;
    if (spare) spare_versions = spare->older;
    version.bytes = spare ? memcpy(spare->bytes, page->start, page_size) : keep(page->start, page_size);
    page->newest = spare ? memcpy(spare, &version, sizeof version) : keep(&version, sizeof version);
}

static void make_writable(struct page *page) {
    page->is_writable = 1;
    if (mprotect(page->start, page_size, PROT_READ | PROT_WRITE)) spoil();
}

static void on_fault(int signal_number, siginfo_t *fault, void *context) {
    char *start = page_of(fault->si_addr);
    struct page *page = NULL;
    for (size_t i = 0; i < region_count && !page; i++)
        if (regions[i].start <= start && start < regions[i].end)
            page = &regions[i].pages[(start - regions[i].start) / page_size];
    if (!page || page->is_writable || spoiled) _exit(DECLINED);
    if (!page->start) {
        page->start = start;
        page->next = touched_pages;
        touched_pages = page;
        add_version(page, 0);
    }
    make_writable(page);
}

/* A garbage collector's pages come from one tracked arena and are never given back. It clears
 * them itself, so those that were unused at a checkpoint need no rewinding. */
void *mmap(void *at, size_t size, int access, int flags, int fd, off_t offset) {
    char *start = arena + arena_used;
    if (arena && !at && flags & MAP_ANONYMOUS && size <= ARENA_BYTES - arena_used) {
        arena_used += (size + page_size - 1) & -page_size;
        return start;
    }
    spoil();
    start = map(at, size, access, flags, fd, offset);
    if (start != MAP_FAILED && access & PROT_WRITE && arena && !tracking) add_region(start, size);
    return start;
}

int munmap(void *start, size_t size) {
    if (arena <= (char *)start && (char *)start < arena + ARENA_BYTES) return 0;
    spoil();
    return syscall(SYS_munmap, start, size);
}

int madvise(void *start, size_t size, int advice) { return 0; }

__attribute__((constructor)) static void keep_memory_in_known_places(void) {
    page_size = sysconf(_SC_PAGESIZE);
    arena = reserve(ARENA_BYTES);
    store = reserve(STORE_BYTES);
    add_region(arena, ARENA_BYTES);
    /* Huge pages save a large prelude most of its page faults. A small one would waste them. */
    syscall(SYS_madvise, arena + SMALL_PRELUDE, ARENA_BYTES - SMALL_PRELUDE, MADV_HUGEPAGE);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

/* Thread-locals and the stack cannot be protected, so each checkpoint copies them whole. */
enum { MOST_BLOCKS = 32 };
struct block { char *start, *copy; size_t size; };
struct memory { struct block blocks[MOST_BLOCKS]; size_t arena_used; };
static struct block thread_locals[MOST_BLOCKS];
static size_t thread_local_count;

static int add_globals(struct dl_phdr_info *object, size_t size, void *unused) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        char *start = (char *)(object->dlpi_addr + segment->p_vaddr);
        int is_ours = start <= (char *)&arena && (char *)&arena < start + segment->p_memsz;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W && !is_ours)
            add_region(start, segment->p_memsz);
        if (segment->p_type == PT_TLS && object->dlpi_tls_data) {
            if (thread_local_count == MOST_BLOCKS - 1) _exit(DECLINED);
            thread_locals[thread_local_count++] =
                (struct block){object->dlpi_tls_data, NULL, segment->p_memsz};
        }
    }
    return 0;
}

/* Once, before forking. The heap is grown now, because a heap that moves cannot be rewound. */
static void find_memory(void) {
    void *volatile slack = malloc(HEAP_SLACK);
    size_t heap_size;
    free(slack);
    /* Each child would clear a whole huge page for the few bytes that it adds. */
    syscall(SYS_madvise, arena, ARENA_BYTES, MADV_NOHUGEPAGE);
    heap_size = (unsigned)mallinfo().arena;
    heap_end = sbrk(0);
    add_region(heap_end - heap_size, heap_size);
    dl_iterate_phdr(add_globals, NULL);
}

static void track_memory(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    tracking = 1;
    protect_all(PROT_READ);
}

static int can_rewind(void) { return !spoiled && sbrk(0) == heap_end; }

/* `checkpoint` is the next in the chain, and memory has come from the one before it. */
static void save_memory(struct memory *memory, int checkpoint, char *stack_start) {
    extern void *__libc_stack_end;
    struct block *block = memcpy(memory->blocks, thread_locals, sizeof thread_locals);
    block[thread_local_count] =
        (struct block){stack_start, NULL, (char *)__libc_stack_end - stack_start};
    for (size_t i = 0; i <= thread_local_count; i++)
        block[i].copy = keep(block[i].start, block[i].size);
    memory->arena_used = arena_used;
    for (struct page *page = touched_pages; page; page = page->next)
        if (page->is_writable && memcmp(page->start, page->newest->bytes, page_size))
            add_version(page, checkpoint);
    current_checkpoint = checkpoint;
}

static struct version *version_at(struct page *page, int checkpoint) {
    struct version *version = page->newest;
    while (version->checkpoint > checkpoint) version = version->older;
    return version;
}

static void restore_memory(const struct memory *memory, int checkpoint) {
    /* After one large compile, most writable pages no longer change. */
    int protects_again = idle_comparisons > FAULT_COST * usual_changes;
    char *unused_arena = protects_again ? arena + ARENA_BYTES : arena + memory->arena_used;
    size_t changes = 0;
    for (struct page *page = touched_pages; page; page = page->next) {
        struct version *wanted = version_at(page, checkpoint);
        if (!page->is_writable) {
            if (wanted == version_at(page, current_checkpoint)) continue;
            make_writable(page);
        }
        if (unused_arena <= page->start && page->start < arena + ARENA_BYTES) continue;
        if (memcmp(page->start, wanted->bytes, page_size)) {
            memcpy(page->start, wanted->bytes, page_size);
            changes++;
        } else {
            idle_comparisons++;
        }
    }
    usual_changes = (7 * usual_changes + changes) / 8 + 1;
    if (protects_again && !spoiled) {
        for (struct page *page = touched_pages; page; page = page->next) page->is_writable = 0;
        protect_all(PROT_READ);
        idle_comparisons = 0;
    }
    for (size_t i = 0; i <= thread_local_count; i++)
        memcpy(memory->blocks[i].start, memory->blocks[i].copy, memory->blocks[i].size);
    arena_used = memory->arena_used;
    current_checkpoint = checkpoint;
}

/* Memory must be at checkpoint 0. Pages stay writable, so the next program takes few faults. */
static void drop_later_checkpoints(void) {
    for (struct page *page = touched_pages; page; page = page->next)
        while (page->newest->checkpoint) {
            struct version *dropped = page->newest;
            page->newest = dropped->older;
            dropped->older = spare_versions;
            spare_versions = dropped;
        }
}
