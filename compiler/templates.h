/* Keeps C++ checks from paying for the headers' own templates.
 *
 * At the end of a file cc1plus instantiates every template that is still pending. Those of
 * <bits/stdc++.h> take a hundred times as long as the program does. So one server stops when
 * parsing ends, and a second, which instantiated them before it paused, checks the rest. Both
 * lean on symbols that gcc exports for plugins, and do nothing special where those are missing.
 */
extern void *__libc_calloc(size_t, size_t);
static int *at_end_of_file;
static volatile int stop_after_parsing;

/* The first instantiation calls this, so it is a safe place to notice that parsing is over. */
void *calloc(size_t count, size_t size) {
    if (stop_after_parsing && at_end_of_file && *at_end_of_file) exit(PARSED);
    return __libc_calloc(count, size);
}

static void prepare_templates(int instantiate_now) {
    void (*instantiate)(int) = dlsym(RTLD_DEFAULT, "_Z29instantiate_pending_templatesi");
    at_end_of_file = instantiate ? dlsym(RTLD_DEFAULT, "at_eof") : NULL;
    if (!instantiate_now || !at_end_of_file) return;
    *at_end_of_file = 1;
    instantiate(0);
    *at_end_of_file = 0;
}
