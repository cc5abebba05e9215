/* What the program needs of the operating system. */
#ifndef RPGRUN_PLATFORM_H
#define RPGRUN_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum path_kind { PATH_MISSING, PATH_FILE, PATH_FOLDER };

/* Follows links. */
enum path_kind kind_of_path(const char *path);
bool is_link(const char *path);
/* The part of `path` after its last separator. */
const char *base_name(const char *path);
/* Visits the name of each entry, in no order. False if the folder cannot be read. */
bool list_folder(const char *folder, void (*visit)(void *context, const char *name), void *context);
/* Differs when the file has been written. 0 if it is missing. */
uint64_t file_stamp(const char *path);
/* When it was last written, in seconds since 1970. 0 if it is missing. */
int64_t file_time(const char *path);
/* False, with errno, unless it exists afterwards. Its parent must. */
bool make_folder(const char *path);
/* So that a run prints the same bytes on every system: UTF-8, with "\n" at the ends of lines. A
 * standard stream that is closed stays unusable, and no file that is opened takes its place. */
void prepare_streams(void);
bool is_terminal(FILE *stream);
/* Whether it is a terminal whose cursor can be moved. */
bool understands_escapes(FILE *stream);

/* From the system's generator for keys. False if it has none to give. */
bool fill_with_secret_bytes(unsigned char *bytes, size_t count);
/* False if nothing could be started. It does not wait for the browser. */
bool open_in_browser(const char *address);

/* ---- Time ---- */

/* From some fixed moment. */
double clock_seconds(void);
void sleep_seconds(double seconds);

/* ---- Threads ---- */

typedef struct thread thread;
typedef struct mutex mutex;

unsigned processor_count(void);
/* In bytes, as `ulimit -v` sets it; at most half of all addresses. */
uint64_t address_space_limit(void);
/* Null if the system has no more to give. */
thread *start_thread(void (*work)(void *context), void *context);
/* Waits for it to end, and frees it. */
void join_thread(thread *running);
mutex *new_mutex(void);
void lock_mutex(mutex *guard);
void unlock_mutex(mutex *guard);
void free_mutex(mutex *guard);

/* ---- Interrupts: Ctrl-C, and the signals that ask a program to terminate ---- */

/* From now on one does not end the program, but is noted. A tick may never end, so these still
 * end it: a second Ctrl-C before the first is taken, and a termination that is not taken in time.
 */
void catch_interrupts(void);
/* Whether there has been one since the last call. */
bool take_interrupt(void);
/* Whether take_interrupt() would find one. */
bool is_interrupt_waiting(void);
/* Whether one makes a read that is waiting for input fail. */
void let_interrupts_end_waits(bool ends_them);
/* Whether any has been a request to terminate, which even the prompt obeys. */
bool is_terminating(void);
/* If so, ends the program by that signal, so that its parent sees the cause. */
void finish_terminating(void);

#endif
