/* The server of server.c, for a front end that goes on to write assembly.
 *
 * That server keeps gcc's output open, so what gcc has buffered must be written before a reply.
 */
#define _GNU_SOURCE
#include <stdio.h>

#define fclose close_unless_paused
#include "server.c"
#undef fclose

int fclose(FILE *stream) { return paused ? fflush(stream) : close_unless_paused(stream); }
