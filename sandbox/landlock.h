/* File rules that the kernel enforces. Landlock is declared here: older systems lack its header. */
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_DIR = 8, REMOVE_DIR = 16, REMOVE_FILE = 32,
       MAKE_DIR = 128, MAKE_FILE = 256, FIRST_ABI = (1 << 13) - 1, TRUNCATE = 1 << 14 };

static void add_rule(int ruleset, const char *path, uint64_t access) {
    struct __attribute__((packed)) { uint64_t access; int32_t fd; } rule;
    struct stat about;
    if ((rule.fd = open(path, O_PATH | O_CLOEXEC)) < 0) {
        if (is_exhaustion(errno)) fail("launch", path);
        return;
    }
    fstat(rule.fd, &about);
    rule.access = access;
    if (!S_ISDIR(about.st_mode)) rule.access &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
    require(syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0) == 0, path);
    close(rule.fd);
}

static int landlock_rules(void) {
    long abi = syscall(CREATE_RULESET, NULL, 0, 1);
    uint64_t handled = FIRST_ABI | (abi >= 3 ? TRUNCATE : 0);
    uint64_t reading = EXECUTE | READ_FILE | READ_DIR;
    uint64_t writing = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | TRUNCATE;
    int ruleset;
    require(abi > 0, "Landlock");
    require((ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0)) >= 0, "Landlock");
    FOR_EACH_OPTION(option) {
        if (is(*option, "-r")) add_rule(ruleset, option[1], reading);
        if (is(*option, "-w")) add_rule(ruleset, option[1], (reading | writing) & handled);
    }
    return ruleset;
}

static void enter_landlock(int ruleset) {
    require(syscall(RESTRICT_SELF, ruleset, 0) == 0, "Landlock");
    close(ruleset);
}
