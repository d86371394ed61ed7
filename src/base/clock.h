/* Real time, in seconds. */
#ifndef KITHI_BASE_CLOCK_H
#define KITHI_BASE_CLOCK_H

/* The time since some fixed moment. It never runs backwards. */
double kithi_now(void);

/* The sleep may end early. `seconds` is positive, and at most a few. */
void kithi_sleep(double seconds);

#endif
