/* Preloaded into cc1 or cc1plus, this pauses gcc in the middle of a program. See serve.h.
 *
 * Each text arrives as a new main file on stdin. One that ends in `#pragma repairforge pause`
 * stops the parser there, even inside a function, and the next text takes the place of the end of
 * that file. gcc thus parses one program in one process, as a plain compile does. This leans on
 * symbols that gcc exports for plugins, and declines where one is missing.
 */
#include "../serving/serve.h"

#include <obstack.h>
#include <stddef.h>

enum { MOST_OBSTACKS = 64 };

/* The name under which texts arrive. gcc takes "" for stdin. */
static const char *main_file;
static size_t text_read;
static int is_main_file_due = 1;
static int *at_end_of_file, is_lexing_only;
static char *has_parsed;
static sigjmp_buf lexed;
static struct obstack *obstacks[MOST_OBSTACKS];
static int obstack_count;

__attribute__((constructor)) static void name_main_file(void) {
    main_file = getenv("REPAIRFORGE_MAIN_FILE");
}

static void *gcc(const char *name, const char *other_name) {
    void *symbol = dlsym(RTLD_DEFAULT, name);
    if (!symbol && other_name) symbol = dlsym(RTLD_DEFAULT, other_name);
    if (!symbol) _exit(DECLINED);
    return symbol;
}

static struct {
    void *reader, **parser;
    char *has_lexed;
    void (*read_main_file)(void *, const char *, int), (*pop_buffer)(void *), (*parse_file)(void);
    void (*lex_pragma)(void **, void *), (*pop_access_checks)(void), (*instantiate)(int);
} front_end;

static void note_first_write(int signal_number, siginfo_t *fault, void *context) {
    has_parsed = fault->si_addr;
    siglongjmp(lexed, 1);
}

/* cc1plus refuses to parse twice, by a private flag. Setting it is the first thing that it does. */
static void find_parse_flag(void) {
    struct sigaction action = {.sa_sigaction = note_first_write, .sa_flags = SA_SIGINFO}, before;
    char *start = page_of(gcc("__bss_start", NULL)), *end = gcc("_end", NULL);
    sigaction(SIGSEGV, &action, &before);
    mprotect(start, end - start, PROT_READ);
    if (!sigsetjmp(lexed, 1)) front_end.parse_file();
    mprotect(start, end - start, PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &before, NULL);
    if (has_parsed < start || has_parsed >= end) _exit(DECLINED);
}

/* The parser is private too, but it is among the roots of the garbage collector. */
static void **find_parser(void) {
    struct { void *address; size_t count, stride; void *mark, *save; } *root;
    for (root = gcc("gt_ggc_r_gt_cp_parser_h", NULL); root->address; root++)
        if (root->mark == gcc("_Z19gt_ggc_mx_cp_parserPv", NULL)) return root->address;
    _exit(DECLINED);
}

/* A new parser starts the private stack of declarators afresh, and the paused one needs it back. */
static void find_obstacks(void) {
    void *allocator = gcc("_Z27mempool_obstack_chunk_allocm", NULL), **end = gcc("_end", NULL);
    for (void **word = (void **)page_of(gcc("__bss_start", NULL)); word < end; word++) {
        if (*word != allocator) continue;
        if (obstack_count == MOST_OBSTACKS) _exit(DECLINED);
        obstacks[obstack_count++] = (void *)((char *)word - offsetof(struct obstack, chunkfun));
    }
}

static void restore_restarted_obstacks(const struct obstack *before) {
    for (int i = 0; i < obstack_count; i++)
        if (obstacks[i]->chunk != before[i].chunk && !obstacks[i]->chunk->prev)
            *obstacks[i] = before[i];
}

static void read_next_text(void) {
    is_main_file_due = 1;
    front_end.read_main_file(front_end.reader, main_file, 0);
}

/* cc1plus lexes a whole file before it parses any of it. So a second parser lexes the text, and
 * stops at the pause that opens it; the paused parser then takes its lexer, the first field. */
static void continue_cpp(void) {
    void **paused = *front_end.parser;
    struct obstack before[MOST_OBSTACKS];
    for (int i = 0; i < obstack_count; i++) before[i] = *obstacks[i];
    *has_parsed = *front_end.has_lexed = 0;
    *front_end.parser = NULL;
    read_next_text();
    is_lexing_only = 1;
    if (!sigsetjmp(lexed, 0)) front_end.parse_file();
    is_lexing_only = 0;
    front_end.pop_access_checks();
    restore_restarted_obstacks(before);
    paused[0] = ((void **)*front_end.parser)[0];
    *front_end.parser = paused;
}

static void continue_c(void) {
    void *value;
    front_end.lex_pragma(&value, NULL);
    front_end.pop_buffer(front_end.reader);
    read_next_text();
}

/* The end of a file is costly, so a twin process takes the texts that get that far. cc1 touches
 * every declaration there, and those pages would then be compared at each rewind. cc1plus
 * instantiates every pending template, and those of <bits/stdc++.h> take a hundred times as long
 * as a program does, so its twin does them once, when first asked. */
static void fork_twin(void) {
    if (fork() != 0) return;
    channel = setting("REPAIRFORGE_TWIN_CHANNEL");
    receive_request();
    if (!at_end_of_file) return;
    *at_end_of_file = 1;
    front_end.instantiate(0);
    *at_end_of_file = 0;
}

static void on_pause(void *reader) {
    if (is_lexing_only) siglongjmp(lexed, 1);
    if (!is_serving) {
        if (at_end_of_file) find_obstacks();
        fork_twin();
    }
    pause_compiler();
    text_read = 0;
    at_end_of_file ? continue_cpp() : continue_c();
}

static void stop_if_failed(void *event, void *unused) {
    static char printed[MOST_MESSAGES];
    ssize_t size = syscall(SYS_pread64, STDERR_FILENO, printed, sizeof printed, 0);
    off_t end = lseek(STDERR_FILENO, 0, SEEK_CUR);
    if (is_serving && size >= end && memmem(printed, end, ": error: ", 9))
        return_to_server(PARSED, NULL);
}

/* After a warning that is an error, gcc still generates code, which is most of its work. */
static void skip_code_of_failed_files(void) {
    int (*event)(const char *, int) = dlsym(RTLD_DEFAULT, "get_named_event_id");
    void (*add)(const char *, int, void *, void *) = dlsym(RTLD_DEFAULT, "register_callback");
    char *has_plugins = dlsym(RTLD_DEFAULT, "flag_plugin_added");
    if (!event || !add || !has_plugins) return;
    add("repairforge", event("PLUGIN_ALL_IPA_PASSES_END", 0), stop_if_failed, NULL);
    *has_plugins = 1;
}

static void start(void) {
    void (*add_pragma)(const char *, const char *, void (*)(void *)) =
        gcc("_Z17c_register_pragmaPKcS0_PFvP10cpp_readerE", NULL);
    front_end.reader = *(void **)gcc("parse_in", NULL);
    front_end.read_main_file = gcc("_Z18cpp_read_main_fileP10cpp_readerPKcb", NULL);
    front_end.pop_buffer = gcc("_cpp_pop_buffer", NULL);
    front_end.lex_pragma = gcc("_Z10pragma_lexPP9tree_nodePj", "_Z10pragma_lexPP9tree_nodePm");
    if (dlsym(RTLD_DEFAULT, "at_eof")) {
        front_end.parse_file = gcc("_Z12c_parse_filev", NULL);
        front_end.has_lexed = gcc("done_lexing", "override_libcpp_locations");
        front_end.pop_access_checks = gcc("_Z27pop_deferring_access_checksv", NULL);
        front_end.instantiate = gcc("_Z29instantiate_pending_templatesi", NULL);
        front_end.parser = find_parser();
        find_parse_flag();
        at_end_of_file = gcc("at_eof", NULL);
    }
    add_pragma("repairforge", "pause", on_pause);
    if (*main_file) skip_code_of_failed_files();
    receive_request();
}

ssize_t read(int fd, void *buffer, size_t size) {
    if (fd != STDIN_FILENO) {
        require_opened_now(fd);
        return syscall(SYS_read, fd, writable(buffer, size), size);
    }
    if (!front_end.reader) start();
    is_main_file_due = 0;
    if (size > request.size - text_read) size = request.size - text_read;
    memcpy(buffer, text + text_read, size);
    text_read += size;
    return size;
}

/* The client ends a C text by including this file, so opening it means that parsing is over. */
int open(const char *path, int flags, ...) {
    if (request.action == PARSE && tracking && strstr(path, "repairforge-end"))
        return_to_server(PARSED, NULL);
    return is_main_file_due && !strcmp(path, main_file) ? STDIN_FILENO : open_file(path, flags, 0600);
}

int close(int fd) { return fd == STDIN_FILENO ? 0 : close_file(fd); }

/* The first instantiation calls this, so it is a safe place to notice that parsing is over. */
void *calloc(size_t count, size_t size) {
    extern void *__libc_calloc(size_t, size_t);
    if (request.action == PARSE && tracking && at_end_of_file && *at_end_of_file)
        return_to_server(PARSED, NULL);
    return __libc_calloc(count, size);
}

/* gcc opens a header again to quote it under a message, and keeps it open. An open file cannot be
 * rewound, so it gets a copy in memory. */
FILE *fopen(const char *path, const char *mode) {
    struct stat about;
    char *copy = NULL;
    ssize_t size = -1;
    int fd;
    if (*mode != 'r' || !front_end.reader)
        return ((FILE *(*)(const char *, const char *))dlsym(RTLD_NEXT, "fopen"))(path, mode);
    /* gcc asks for these some twenty times a message, and they are no files. */
    if (!strcmp(path, "<stdin>") || !strcmp(path, "repairforge-prelude.h")) return NULL;
    /* A copy that a checkpoint held would be quoted under the messages about other texts. */
    if (!strcmp(path, main_file) && (!is_serving || request.action == CHECKPOINT)) return NULL;
    if ((fd = open_file(path, O_RDONLY, 0)) < 0) return NULL;
    if (!on_fstat(fd, &about) && (copy = malloc(about.st_size + 1)))
        size = read(fd, copy, about.st_size);
    close_file(fd);
    return size > 0 ? fmemopen(copy, size, "r") : NULL;
}

/* Rewinding cannot reopen gcc's output. */
int fclose(FILE *stream) {
    int is_kept = is_serving && fileno(stream) >= 0;
    return is_kept ? fflush(stream) : ((int (*)(FILE *))dlsym(RTLD_NEXT, "fclose"))(stream);
}
