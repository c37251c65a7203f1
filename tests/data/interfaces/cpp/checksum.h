#ifndef CHECKSUM_H
#define CHECKSUM_H

#ifdef __cplusplus
extern "C" {
#endif

int checksum_bytes(const char *bytes);

#ifdef __cplusplus
}
#endif

#endif
