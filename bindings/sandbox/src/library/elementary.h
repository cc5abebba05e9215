/* Powers, logarithms and trigonometry that give the same bits on every machine.
 *
 * The C library's differ between its makers and versions, and even with the processor that it finds
 * itself on. */
#ifndef RPG_SANDBOX_LIBRARY_ELEMENTARY_H
#define RPG_SANDBOX_LIBRARY_ELEMENTARY_H

/* Each takes and gives what its namesake in <math.h> does. */
double rpg_pow(double base, double exponent);
double rpg_exp(double x);
double rpg_log(double x);
double rpg_log2(double x);
double rpg_log10(double x);
double rpg_sin(double x);
double rpg_cos(double x);
double rpg_tan(double x);
double rpg_asin(double x);
double rpg_acos(double x);
double rpg_atan2(double y, double x);

#endif
