/* The server's log, and the two ways in which it stops short: an error, and a kill on request. */
#ifndef ZONES_LOG_H
#define ZONES_LOG_H

/* Has the process kill itself when it logs `step` for the last of `countdown` times. */
typedef struct crash_point {
  const char *step; /* null: never */
  long countdown;   /* guarded by the lock of stdout */
} crash_point;

/* Prints "ZONE: CHARACTER STEP". */
void log_step(crash_point *crash, const char *zone, const char *character, const char *step);

/* Prints "SUBJECT: CAUSE" and ends the process. It cleans nothing up, since the database is
 * consistent at every instant. */
_Noreturn void die(const char *subject, const char *cause);

#endif
