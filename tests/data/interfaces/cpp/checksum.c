#include "checksum.h"

int checksum_bytes(const char *bytes) { return bytes[0]; }
